"""Fit more rows than the workers' memory holds: ``python -m tests.benchmarks.scale [ROWS]``.

The rows (30 columns of doubles) are written to Parquet files in a temporary folder, then read by two workers that are
each held to 2 GB.
"""

import resource
import sys
import tempfile
import time

import dask.dataframe as dd
import numpy as np
import pandas as pd
from distributed import Client, LocalCluster

import rstyle as r

PARTITION_ROWS = 250_000
SLOPES = np.where(np.arange(29) < 10, np.linspace(1, 0.1, 29), 0.0)
FITS = {
    "lm": lambda data: r.lm("y ~ . - fold", data).coef(),
    "step from the full lm": lambda data: r.step(r.lm("y ~ . - fold", data), trace=0).coef(),
    "regsubsets": lambda data: r.regsubsets("y ~ . - fold", data, nvmax=10).coef(10),
    "cv_glmnet": lambda data: r.cv_glmnet("y ~ . - fold", data, foldid="fold").coef().iloc[:, 0],
}


def partition(number):
    rng = np.random.default_rng(number)
    frame = pd.DataFrame(rng.standard_normal((29, PARTITION_ROWS)).T).add_prefix("x")
    y = frame.to_numpy() @ SLOPES + rng.standard_normal(PARTITION_ROWS)
    return frame.assign(y=y, fold=rng.integers(1, 11, PARTITION_ROWS, dtype=np.int8))


def peak_gigabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def main(rows):
    options = {"n_workers": 2, "threads_per_worker": 1, "memory_limit": "2GB", "dashboard_address": None}
    with tempfile.TemporaryDirectory() as folder, LocalCluster(host="127.0.0.1", **options) as cluster:
        with Client(cluster):
            made = dd.from_map(partition, range(rows // PARTITION_ROWS))
            made.to_parquet(folder, compression=None, use_dictionary=False, write_index=False)
        with Client(cluster) as client:
            data = dd.read_parquet(folder)
            print("| Fit | Seconds | Largest error in a slope | Workers' peak memory |\n|---|--:|--:|--:|")
            for name, fit in FITS.items():
                start = time.perf_counter()
                slopes = fit(data).reindex([f"x{j}" for j in range(29)], fill_value=0.0)
                seconds, peak = time.perf_counter() - start, max(client.run(peak_gigabytes).values())
                print(f"| {name} | {seconds:.0f} | {np.abs(slopes - SLOPES).max():.1g} | {peak:.2f} GB |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 50_000_000)
