"""Time rstyle beside real R on the same data, check that the answers agree, and print the ratios as Markdown.

Needs Rscript on PATH (or in $RSCRIPT), with the packages that docs/architecture.md lists.
"""

import argparse
import functools
import importlib
import math
import os
import sys
from pathlib import Path

import numpy as np
import scipy.sparse as sp

from tests.benchmarks.r_side import RSide
from tests.benchmarks.timing import least_seconds, peak_copies, runner

PRELUDE = "import numpy as np, pandas as pd, scipy.sparse as sp; from rstyle import *"
DIFFER = "ANSWERS DIFFER"
AREAS = sorted(path.stem for path in Path(__file__).with_name("rows").glob("[!_]*.py"))


def flat(answer):
    if isinstance(answer, list | tuple | dict):
        return np.concatenate([flat(part) for part in (answer.values() if isinstance(answer, dict) else answer)])
    return np.asarray(answer.toarray() if sp.issparse(answer) else answer, dtype=float).ravel(order="F")


def agree(ours, theirs, rtol):
    scale = np.abs(theirs[np.isfinite(theirs)]).max(initial=0)
    return ours.shape == theirs.shape and np.allclose(ours, theirs, rtol=0, atol=rtol * scale, equal_nan=True)


def shown(seconds):
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


def time_peer(peer, data, scope, cpu):
    """Infinite for a peer that is not installed."""
    try:
        return (peer(data) if callable(peer) else least_seconds(runner(peer, scope), cpu)[0]) or math.inf
    except ImportError:
        return math.inf


def measure(workload, data, r_seconds, r_answer, options, patience=1):
    """The seconds of R, rstyle and each peer; and notes on the answers and the memory."""
    scope = dict(data)
    runner(f"{PRELUDE}\n{workload.py_setup}", scope)()
    run = runner(workload.py, scope)
    seconds, scope["result"] = least_seconds(run, options.cpu, patience)
    notes = [] if agree(flat(runner(workload.py_answer, scope)()), r_answer, workload.rtol) else [DIFFER]
    if workload.memory:
        notes.append(f"peak memory {peak_copies(run, data):.2f} copies")
    peers = {} if options.no_peers else workload.peers
    times = {name: time_peer(peer, data, scope, options.cpu) for name, peer in peers.items()}
    return {"R": r_seconds, "rstyle": seconds, **times}, notes


def row_text(workload, rounds, notes):
    """From each one's least time in any round."""
    least = {name: min(times[name] for times in rounds) for name in rounds[0]}
    theirs, ours = least.pop("R"), least.pop("rstyle")
    ratio = theirs / ours
    notes = ["below the goal"] * (ratio < workload.goal) + notes
    notes += [f"{name} {shown(seconds) if seconds < math.inf else 'not installed'}" for name, seconds in least.items()]
    times = f"{ratio:,.0f}" if ratio >= 100 else f"{ratio:.3g}"
    cells = [workload.name, shown(theirs), shown(ours), times, f"{workload.goal:g}", "; ".join(notes)]
    return f"| {' | '.join(cells)} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("areas", nargs="*", metavar="AREA", help=f"some of: {', '.join(AREAS)}")
    parser.add_argument("-k", default="", metavar="TEXT", help="only the rows whose name contains TEXT")
    parser.add_argument("--cpu", action="store_true", help="count processor time, which is steadier on a busy machine")
    parser.add_argument("--no-peers", action="store_true", help="leave out the other Python libraries")
    parser.add_argument("--rounds", type=int, default=1, help="passes over each area, to outlast a slow spell")
    options = parser.parse_args()
    os.environ.setdefault("MPLBACKEND", "Agg")
    r_side = RSide()
    data_of = functools.lru_cache(1)(lambda make: make())
    in_r = functools.lru_cache(4)(lambda make, *code: r_side.measure(data_of(make), *code, options.cpu))
    all_agree = True
    for area in options.areas or AREAS:
        workloads = importlib.import_module(f"tests.benchmarks.rows.{area}").WORKLOADS
        chosen = [workload for workload in workloads if options.k in workload.name]
        if chosen:
            print(f"\n### {area}\n\n| Work | R | rstyle | Times as fast | Goal | Notes |\n|---|--:|--:|--:|--:|---|")
        history = [[] for _ in chosen]
        for _ in range(options.rounds):
            in_r.cache_clear()
            for workload, rounds in zip(chosen, history, strict=True):
                measured = in_r(workload.data, workload.r_setup, workload.r, workload.r_answer)
                times, notes = measure(workload, data_of(workload.data), *measured, options)
                all_agree &= DIFFER not in notes
                rounds.append(times)
                if len(rounds) == options.rounds:
                    print(row_text(workload, rounds, notes), flush=True)
    r_side.close()
    return int(not all_agree)


if __name__ == "__main__":
    sys.exit(main())
