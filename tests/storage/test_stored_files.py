"""Files of each kind in each version of the format, which every release must open.

Never write these files anew. A new version of the format gets a folder of its own. Beside each folder's models,
expected.json has new rows, and what the live fits predicted for them when the files were written.
"""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import rstyle as rs
from rstyle.storage import design_schema, schema

FILES = sorted(Path(__file__).parent.glob("version-*/*.model.json"))


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_stored_file_predicts_as_its_fit_did(path):
    recorded = json.loads(path.with_name("expected.json").read_text("utf-8"))
    new, model = pd.DataFrame(recorded["newdata"]), rs.load_model(path)
    for case in recorded["predictions"][path.name]:
        predicted = model.predict(new, **case["arguments"])
        values = predicted["se.fit"] if isinstance(predicted, dict) else predicted
        # Another machine's arithmetic may differ in the last bits.
        np.testing.assert_allclose(np.ravel(values), case["values"], rtol=1e-10)
    assert "Coefficients" in repr(model) or "id 1:" in repr(model)


def test_every_kind_of_record_is_in_a_stored_file():
    text = "".join(path.read_text("utf-8") for path in FILES if path.parent.name == f"version-{schema.VERSION}")
    for kind in (*schema.AnyModel.__args__, *design_schema.AnyLearnt.__args__, *design_schema.Design.__args__):
        config = kind.__struct_config__
        assert f'"{config.tag_field}": "{config.tag}"' in text
