import matplotlib
import matplotlib.pyplot as plt
import pytest

import rstyle

matplotlib.use("Agg")


@pytest.fixture(autouse=True)
def fresh_state():
    """No test sees another's sampler or figures."""
    rstyle.set_seed(0, sample_kind="Rejection")
    yield
    plt.close("all")
