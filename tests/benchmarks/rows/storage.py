"""Scoring one record with a loaded model."""

import numpy as np
import pandas as pd

from tests.benchmarks.workload import Workload

LOADED = """
import pathlib, tempfile
with tempfile.TemporaryDirectory() as folder:
    save_model({}, pathlib.Path(folder, "model.json"))
    model = load_model(pathlib.Path(folder, "model.json"))
"""
RECORDS = {"a dict": "{name: [value] for name, value in d.iloc[0].items()}", "a frame": "d.iloc[:1]"}


def patients(n=2000):
    rng = np.random.default_rng(1)
    d = pd.DataFrame(
        {"age": rng.uniform(30, 90, n), "bmi": rng.normal(27, 4, n), "pressure": rng.normal(130, 15, n)}
    ).assign(stage=pd.Categorical(rng.choice(["I", "II", "III"], n)), sex=pd.Categorical(rng.choice(["F", "M"], n)))
    d["y"] = (rng.logistic(size=n) < (d.age - 60) / 20).astype(float)
    return {"d": d}


def scoring(name, formula, form):
    return Workload(
        f"loaded {name}, one record as {form}",
        patients,
        'predict(fit, record, type = "response")',
        'predict(model, record, type="response")',
        r_setup=f"library(splines); fit <- glm({formula}, binomial, d); record <- d[1, ]",
        py_setup=LOADED.format(f'glm("{formula}", binomial, d)') + f"record = {RECORDS[form]}",
        goal=2,
    )


FORMULAS = {
    "glm": "y ~ age + bmi + pressure + stage + sex",
    "glm with splines": "y ~ ns(age, 3) + poly(bmi, 2) + log(pressure) + stage + sex",
}
WORKLOADS = [scoring(name, formula, form) for name, formula in FORMULAS.items() for form in RECORDS]
