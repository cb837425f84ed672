"""Compare ports with live R: python -m tests.live.programs [PROGRAMS [FIRST_SEED]], or with --record.

Recording writes what R prints for tests/scripts/traps.R, and for a sample of the generated programs.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

from tests.live.program_generator import program
from tests.scripts.running import FAILED, printed_by_port

SCRIPTS = Path(__file__).parents[1] / "scripts"
SAMPLE = 40
DRIVER = f"""
local(for (file in list.files(pattern = "^[0-9]+$")) {{
  rm(list = ls(globalenv(), all.names = TRUE), envir = globalenv())
  set.seed(1)
  sink(paste0(file, ".out"))
  tryCatch(source(file, print.eval = TRUE, encoding = "UTF-8"), error = function(e) cat({json.dumps(FAILED)}))
  sink()
}})
"""


def printed_by_r(sources):
    """What each program prints, from one R process."""
    with tempfile.TemporaryDirectory() as folder:
        for number, source in enumerate(sources):
            Path(folder, str(number)).write_text(source, encoding="utf-8")
        Path(folder, "driver.R").write_text(DRIVER)
        subprocess.run([os.environ.get("RSCRIPT", "Rscript"), "driver.R"], cwd=folder, check=True, capture_output=True)
        return [Path(folder, f"{number}.out").read_text(encoding="utf-8") for number in range(len(sources))]


def record(name, sources):
    cases = zip(sources, sources.values(), printed_by_r(list(sources.values())), strict=True)
    text = json.dumps({title: case for title, *case in cases}, indent=1, ensure_ascii=False)
    (SCRIPTS / name).write_text(text + "\n", encoding="utf-8")


def compare(count=500, first_seed=0):
    seeds = range(first_seed, first_seed + count)
    wanted = printed_by_r([program(seed) for seed in seeds])
    same = 0
    for seed, printed in zip(seeds, wanted, strict=True):
        try:
            got = printed_by_port(program(seed))
        except Exception as error:
            got = repr(error)
        same += got == printed
        if got != printed:
            pairs = zip([*got.splitlines(), ""], [*printed.splitlines(), ""], strict=False)
            print(f"seed {seed}: %r, in R %r" % next(pair for pair in pairs if pair[0] != pair[1]))
    print(f"{same} of {count} print what R does; R stops with an error in {sum(FAILED in text for text in wanted)}")
    return same == count


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    if sys.argv[1:] == ["--record"]:
        _, *parts = re.split(r"(?m)^# ---- (.*)\n", (SCRIPTS / "traps.R").read_text(encoding="utf-8"))
        record("traps.json", dict(zip(parts[::2], parts[1::2], strict=True)))
        record("generated.json", {f"seed {seed}": program(seed) for seed in range(SAMPLE)})
    else:
        sys.exit(not compare(*map(int, sys.argv[1:])))
