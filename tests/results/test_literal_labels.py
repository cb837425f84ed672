"""matplotlib reads what lies between dollar signs as mathematics, and fails on what is none."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import rstyle as rs

ODD = "$a^^b_$"
FORMULA = f"`y{ODD}` ~ ."
MODELS = {
    "lm": lambda d: rs.lm(FORMULA, d),
    "glm": lambda d: rs.glm(FORMULA, data=d),
    "glmnet": lambda d: rs.glmnet(FORMULA, d),
    "multinomial": lambda d: rs.glmnet(f"`g{ODD}` ~ .", d, family="multinomial"),
    "regsubsets": lambda d: rs.regsubsets(FORMULA, d),
    "pcr": lambda d: rs.pcr(FORMULA, data=d, validation="LOO"),
    "two responses": lambda d: rs.plsr(f"cbind(`y{ODD}`, `x{ODD}`) ~ .", data=d, validation="LOO"),
}
PLOTS = [
    ("lm", lambda fit: rs.plot(rs.coef(fit))),
    ("lm", lambda fit: rs.plot(rs.residuals(fit))),
    ("lm", lambda fit: rs.plot(rs.confint(fit))),
    ("lm", lambda fit: rs.plot(rs.vcov(fit))),
    ("lm", lambda fit: rs.plot(rs.anova(fit))),
    ("lm", lambda fit: rs.plot(rs.vif(fit))),
    ("lm", lambda fit: rs.plot(fit, which=[1, 2, 3, 4, 5, 6])),
    ("glm", lambda fit: rs.plot(fit, which=1)),
    ("glmnet", lambda fit: rs.plot(fit, label=True)),
    ("glmnet", lambda fit: rs.plot(rs.coef(fit, s={ODD: 0.1}))),
    ("multinomial", lambda fit: rs.plot(fit, label=True)),
    ("regsubsets", rs.plot),
    ("pcr", rs.plot),
    ("two responses", rs.validationplot),
    ("two responses", lambda fit: rs.plot(fit, plottype="coefficients")),
    ("two responses", lambda fit: rs.plot(fit, plottype="correlation")),
    ("two responses", lambda fit: rs.plot(fit, plottype="loadings")),
]


@pytest.mark.parametrize(("model", "draw"), PLOTS)
def test_dollar_signs_stay_text(model, draw):
    values = np.random.default_rng(0).normal(size=(30, 4))
    frame = pd.DataFrame(values, [f"{row}{ODD}" for row in range(30)], [name + ODD for name in "yxzw"])
    frame[f"g{ODD}"] = [level + ODD for level in "abc"] * 10
    draw(MODELS[model](frame))
    (number,) = plt.get_fignums()
    plt.figure(number).canvas.draw()
