"""Hold ``to_r`` against R on random formulas and families: ``python -m tests.live.written_functions [count]``.

R runs each function on twelve rows and on one, with only the packages that come with it.
"""

import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np

import rstyle as rs
from tests.storage.random_models import random_case

SCRIPT = """
folder <- commandArgs(TRUE)[1]
for (name in sub("[.]R$", "", list.files(folder, "^[0-9]+[.]R$", full.names = TRUE))) {
  new <- read.csv(paste0(name, ".csv"), check.names = FALSE, na.strings = "", encoding = "UTF-8")
  new$flag <- new$flag == "True"
  for (time in c("moment", "end")) new[[time]] <- as.POSIXct(new[[time]], tz = "Europe/Paris")
  answer <- tryCatch({
    score <- eval(parse(paste0(name, ".R")))
    sprintf("%.17g", suppressWarnings(c(score(new), score(new[1, ]))))
  }, error = function(problem) paste("error:", conditionMessage(problem)))
  writeLines(answer, paste0(name, ".out"))
}
"""


def expected(case):
    options = case.choice if "regsubsets" in case.fit.r_classes[0] else case.choice | {"type": "response"}
    both = (np.asarray(rs.predict(case.fit, new, **options), float) for new in (case.new, case.new.iloc[:1]))
    return np.concatenate([values.ravel("F") for values in both])


def main(count):
    warnings.simplefilter("ignore")
    cases, failures, worst = [random_case(seed) for seed in range(count)], 0, 0.0
    with tempfile.TemporaryDirectory() as folder:
        for seed, case in enumerate(cases):
            Path(folder, f"{seed}.R").write_text(case.fit.to_r(**case.choice), "ascii")
            case.new.to_csv(Path(folder, f"{seed}.csv"), index=False, float_format="%.17g")
        Path(folder, "run.R").write_text(SCRIPT)
        subprocess.run(["Rscript", "--vanilla", Path(folder, "run.R"), folder], check=True)
        answers = [Path(folder, f"{seed}.out").read_text() for seed in range(count)]
    for seed, (case, answer) in enumerate(zip(cases, answers, strict=True)):
        ours = expected(case)
        theirs = np.array([] if answer.startswith("error") else answer.replace("NA", "nan").split(), float)
        if theirs.shape == ours.shape and np.allclose(theirs, ours, rtol=1e-8, atol=1e-9, equal_nan=True):
            worst = max(worst, np.nanmax(np.abs(theirs - ours) / (1 + np.abs(ours))))
        else:
            failures += 1
            print(f"seed {seed}: {case.formula}\n  R: {answer[:200].split()}\n  rstyle: {ours[:6]}")
    print(f"{count - failures} of {count} agree; the largest difference among those is {worst:.1e}")
    return failures > 0


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if len(sys.argv) > 1 else 100))
