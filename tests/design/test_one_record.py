"""The short cut for one record gives what the general way gives, or steps aside."""

import numpy as np
import pytest

import rstyle as rs
from rstyle.design.one_record import encode_record
from tests.storage.random_models import CONSTANTS, right_side, table

pytestmark = pytest.mark.filterwarnings("ignore::rstyle.errors.RWarning")


def test_random_formulas():
    rng = np.random.default_rng(0)
    d, taken = table(rng), 0
    for row in range(60):
        design = rs.lm(rs.r.formula(f"y ~ {right_side(rng, False)}", **CONSTANTS), d).design
        general = design.encode(d.iloc[[row, row]]).x[:1]
        record = d.iloc[[row]][[name for name in d if name in design.terms.names_read]]
        for new in (record, record.to_dict("list")):
            if (short := encode_record(design, new)) is not None:
                np.testing.assert_allclose(short.x, general, rtol=1e-14, atol=1e-15)
                taken += 1
    assert taken > 20


@pytest.mark.parametrize(
    "change", [{"x": None}, {"x": np.nan}, {"x": "2"}, {"x": True}, {"x": [1, 2]}, {"g": "new"}, {"g": 1}, {"z": -1}]
)
def test_anything_unusual_is_left_to_the_general_way(change):
    design = rs.lm("y ~ x * g + log(z)", table(np.random.default_rng(0)), subset="z > 0").design
    record = {"x": 2, "g": "a", "z": 1.5}
    assert encode_record(design, record) is not None
    assert encode_record(design, record | change) is None
