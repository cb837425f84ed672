import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def d():
    rng, n = np.random.default_rng(0), 24
    columns = {"y": rng.normal(size=n), "x": rng.uniform(1, 9, n), "w": np.arange(n) % 5, "b": np.arange(n) % 2 == 0}
    columns |= {"g": pd.Categorical(list("bca") * 8, list("bca")), "s": ["pear", "Fig", "apple", "pear"] * 6}
    return pd.DataFrame(columns, index=[f"r{i}" for i in range(n)])
