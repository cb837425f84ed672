"""Time 200 seeded workloads beside R, in about five minutes: ``python -m tests.benchmarks.sweep``.

The rows of the benchmark are few, and code gets tuned to them. These are drawn, and other seeds draw others.
"""

import argparse
import statistics
import sys

from tests.benchmarks.__main__ import DIFFER, measure, shown
from tests.benchmarks.drawn import drawn_workload
from tests.benchmarks.r_side import RSide

PATIENCE = 0.15  # of the benchmark's, for repeating a run
LEAST_SECONDS = 0.001  # on one side at least, for a ratio to count


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=200, help="the number of workloads")
    parser.add_argument("--first", type=int, default=0, help="the first one's seed")
    parser.add_argument("--cpu", action="store_true", help="count processor time, which is steadier on a busy machine")
    parser.set_defaults(no_peers=True)
    options = parser.parse_args()
    r_side, ratios, all_agree = RSide(), [], True
    print("| Seed | Work | R | rstyle | Times as fast | Notes |\n|--:|---|--:|--:|--:|---|")
    for seed in range(options.first, options.first + options.count):
        workload = drawn_workload(seed)
        data = workload.data()
        in_r = r_side.measure(data, workload.r_setup, workload.r, workload.r_answer, options.cpu, PATIENCE)
        times, notes = measure(workload, data, *in_r, options, PATIENCE)
        all_agree &= DIFFER not in notes
        ratio = times["R"] / times["rstyle"]
        if max(times.values()) > LEAST_SECONDS:
            ratios.append(ratio)
        cells = [seed, workload.name, shown(times["R"]), shown(times["rstyle"]), f"{ratio:.3g}", "; ".join(notes)]
        print(f"| {' | '.join(map(str, cells))} |", flush=True)
    r_side.close()
    print(f"\nOf the {len(ratios)} above 1 ms, {sum(ratio < 1 for ratio in ratios)} are slower than R.")
    print(f"Worst {min(ratios):.3g}, median {statistics.median(ratios):.3g}, best {max(ratios):.3g}.")
    return int(not all_agree)


if __name__ == "__main__":
    sys.exit(main())
