from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from rstyle import Surv


@pytest.fixture
def d():
    """Small data with a response for each family."""
    rng = np.random.default_rng(3)
    x = rng.normal(size=(120, 5))
    eta = x @ [1.0, -0.7, 0.5, 0.0, 0.0]
    y = eta + rng.normal(size=120)
    responses = {
        "gaussian": y,
        "binomial": np.where(y > 0, "yes", "no"),
        "poisson": rng.poisson(np.exp(eta / 2)),
        "multinomial": np.array(["low", "mid", "top"])[np.digitize(y, [-0.7, 0.7])],
        "mgaussian": np.column_stack([y, x[:, 3] + rng.normal(size=120)]),
        "cox": Surv(rng.exponential(np.exp(-eta)), rng.random(120) < 0.7),
    }
    frame = pd.DataFrame(x, columns=list("abcde"))
    return SimpleNamespace(x=x, y=y, frame=frame, responses=responses, fold=np.arange(120) % 4 + 1, rng=rng)


@pytest.fixture(params=["gaussian", "binomial", "poisson", "multinomial", "mgaussian", "cox"])
def family(request):
    return request.param
