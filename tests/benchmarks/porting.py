"""Time the porter, and ported loops as whole processes beside Rscript: ``python -m tests.benchmarks.porting``."""

import sys
import tempfile
from pathlib import Path

from rstyle import port
from tests.benchmarks.rows.porter import CROSS_VALIDATION, GROWING, RANDOM_LOOP, SCALAR_LOOP
from tests.benchmarks.startup import Timer

LOOPS = {
    "200,000 scalar steps": (SCALAR_LOOP, 5),
    "200,000 steps that grow a vector": (GROWING["x[i] <- v"], 5),
    "200,000 steps with rnorm(1)": (RANDOM_LOOP, 10),
}


def main():
    print("| Whole process | Rscript | rstyle | Times as long | Goal |\n|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        timer = Timer(folder, runs=4)
        for name, (loop, goal) in LOOPS.items():
            code = f"n <- 200000\n{loop}\nresult\n"
            theirs, ours = timer.r(code), timer.later_runs(port(code))
            print(f"| {name} | {theirs:.2f} s | {ours:.2f} s | {ours / theirs:.1f} | {goal} |", flush=True)
        script = Path(folder, "long.R")
        for lines, goal in ((2000, "2 s"), (8000, "linear")):
            script.write_text(CROSS_VALIDATION * -(-lines // CROSS_VALIDATION.count("\n")))
            seconds = timer.least(sys.executable, "-m", "rstyle", "port", script, "--force")
            print(f"| `rstyle port`, {lines:,} lines | | {seconds:.2f} s | | {goal} |", flush=True)


if __name__ == "__main__":
    main()
