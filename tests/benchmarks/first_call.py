"""Time each kind of first fit, with nothing compiled, beside R's start: ``python -m tests.benchmarks.first_call``.

Times are the processor's, for the whole process. Python's bytecode is in place, as pip leaves it. Words given as
arguments choose the rows whose names have them all.
"""

import os
import resource
import subprocess
import sys
import tempfile

DATA = """
import numpy as np
from rstyle import Surv, bigGlm, binomial, cv_glmnet, glmnet
rng = np.random.default_rng(0)
wide = rng.normal(size=(60, 200))
x, y = wide[:, :8], wide[:, 0] + rng.normal(size=60)
large, long = np.tile(wide, (25, 1)), np.tile(y, 25)
"""
SPARSE = "import scipy.sparse as sp; "
FITS = {
    "Gaussian, from moments": "glmnet(x, y)",
    "Gaussian, wide": "glmnet(wide, y)",
    "Gaussian, sparse": SPARSE + "glmnet(sp.csc_array(x * (x > 1)), y)",
    "Gaussian, sparse and wide": SPARSE + "glmnet(sp.csc_array(wide * (wide > 1)), y)",
    "Logistic": "glmnet(x, y > 0, 'binomial')",
    "Logistic, sparse": SPARSE + "glmnet(sp.csc_array(x * (x > 1)), y > 0, 'binomial')",
    "Logistic, large": "glmnet(large, long > 0, 'binomial', nlambda=5)",
    "Logistic, large and relaxed": "glmnet(large, long > 0, 'binomial', lambda_=[0.2, 0.1], relax=True)",
    "Logistic, unpenalised": "bigGlm(x, y > 0, 'binomial')",
    "Poisson": "glmnet(x, np.round(y**2), 'poisson')",
    "Multinomial": "glmnet(x, np.digitize(y, [-0.5, 0.5]), 'multinomial')",
    "Multinomial, large": "glmnet(large, np.digitize(long, [-0.5, 0.5]), 'multinomial', lambda_=0.1)",
    "Multinomial, grouped": "glmnet(x, np.digitize(y, [-0.5, 0.5]), 'multinomial', type_multinomial='grouped')",
    "Multi-response, wide": "glmnet(wide, np.column_stack([y, y**2]), 'mgaussian')",
    "Cox": "glmnet(x, Surv(np.exp(y), y < 1), 'cox')",
    "Cox, wide": "glmnet(wide, Surv(np.exp(y), y < 1), 'cox')",
    "Cox, wide and relaxed": "glmnet(wide, Surv(np.exp(y), y < 1), 'cox', lambda_=[0.3, 0.2], relax=True)",
    "Cox, sparse": SPARSE + "glmnet(sp.csc_array(x * (x > 1)), Surv(np.exp(y), y < 1), 'cox')",
    "Cox, large": "glmnet(large, Surv(np.exp(long), long < 1), 'cox', lambda_=0.1)",
    "A family object": "glmnet(x, y > 0, binomial('probit'))",
    "Gaussian, relaxed": "glmnet(x, y, relax=True)",
    "Gaussian, wide, cross-validated": "cv_glmnet(wide, y)",
    "Logistic, cross-validated": "cv_glmnet(x, y > 0, family='binomial')",
    "Logistic, cross-validated by AUC": "cv_glmnet(x, y > 0, family='binomial', nfolds=5, type_measure='auc')",
    "Cox, cross-validated": "cv_glmnet(x, Surv(np.exp(y), y < 1), family='cox')",
    "Cox, cross-validated by C": "cv_glmnet(x, Surv(np.exp(y), y < 1), family='cox', type_measure='C')",
}


def processor_seconds(*command):
    with tempfile.TemporaryDirectory() as cache:
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        subprocess.run(command, check=True, capture_output=True, env=os.environ | {"NUMBA_CACHE_DIR": cache})
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def main():
    print("| First fit | Seconds | R's start | Times as long |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as bytecode:
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        if os.environ.setdefault("PYTHONPYCACHEPREFIX", bytecode) == bytecode:
            processor_seconds(sys.executable, "-c", DATA + FITS["Cox, cross-validated by C"])
        for name, code in FITS.items():
            if all(word in name for word in sys.argv[1:]):
                theirs = processor_seconds(os.environ.get("RSCRIPT", "Rscript"), "-e", "library(glmnet)")
                ours = processor_seconds(sys.executable, "-c", DATA + code)
                print(f"| {name} | {ours:.2f} | {theirs:.2f} | {ours / theirs:.1f} |", flush=True)


if __name__ == "__main__":
    main()
