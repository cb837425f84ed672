"""Print the seconds that another library takes over a path. It runs in the peers' interpreter, without rstyle.

    python _penalized_peers.py PEER PROBLEM.npz

Each peer gets glmnet's lambdas and its own default tolerance. Standardising is timed, as it is in glmnet.
"""

import sys
import time
import warnings

import numpy as np
import scipy.sparse as sp


def standardised(x):
    if sp.issparse(x):
        variance = np.ravel(x.power(2).mean(axis=0)) - np.ravel(x.mean(axis=0)) ** 2
        return sp.csc_matrix(x @ sp.diags(variance**-0.5))
    x = np.array(x, order="F")
    x -= x.mean(axis=0)
    x /= np.sqrt(np.einsum("ij,ij->j", x, x) / len(x))
    return x


def lasso_path(x, y, family, alpha, lambdas):
    from sklearn import linear_model

    return lambda: linear_model.lasso_path(standardised(x), y - y.mean(), alphas=lambdas)


def adelie(x, y, family, alpha, lambdas):
    from adelie import glm, grpnet, matrix

    if family == "cox":
        loss = glm.cox(np.zeros(len(y)), y[:, 0].copy(), y[:, 1].copy(), tie_method="breslow")
    elif family == "multinomial":
        loss = glm.multinomial(np.eye(int(y.max()) + 1)[y.astype(int)])
    else:
        scale = y.std() if family == "gaussian" else 1.0
        loss, lambdas = getattr(glm, family)(y / scale), lambdas / scale
    wrap = matrix.sparse if sp.issparse(x) else matrix.dense
    options = {"alpha": alpha, "lmda_path": lambdas, "early_exit": False, "progress_bar": False}
    return lambda: grpnet(wrap(standardised(x)), loss, intercept=family != "cox", **options)


def glmstar(x, y, family, alpha, lambdas):
    import glmnet
    import pandas as pd

    names = {"gaussian": "GaussNet", "binomial": "LogNet", "poisson": "FishNet", "multinomial": "MultiClassNet"}
    model = getattr(glmnet, names.get(family, "CoxNet"))
    y = pd.DataFrame(y, columns=["event", "status"]) if family == "cox" else y
    return lambda: model(alpha=alpha, lambda_values=lambdas.copy()).fit(x, y)


def main(peer, file):
    warnings.simplefilter("ignore")
    problem = np.load(file)
    x = problem["x"] if "x" in problem else sp.csc_matrix((problem["values"], problem["cells"]), problem["shape"])
    prepare = {"lasso_path": lasso_path, "adelie": adelie, "glmstar": glmstar}[peer]
    run, times = prepare(x, problem["y"], str(problem["family"]), float(problem["alpha"]), problem["lambdas"]), []
    while len(times) < 5 and sum(times) < 2:
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
    print(min(times))


if __name__ == "__main__":
    main(*sys.argv[1:])
