import matplotlib
import matplotlib.pyplot as plt
import pytest

import rstyle
from rstyle.graphics.colours import DEFAULT_PALETTE, PALETTE
from rstyle.graphics.devices import DEVICES
from rstyle.rtext.options import OPTIONS

matplotlib.use("Agg")


@pytest.fixture(autouse=True)
def fresh_state():
    """No test sees another's sampler, options or figures."""
    rstyle.set_seed(0, sample_kind="Rejection")
    yield
    OPTIONS.reset()
    plt.close("all")
    DEVICES.close_all()
    PALETTE[:] = DEFAULT_PALETTE
