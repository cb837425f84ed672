import pickle

from rstyle import binomial, data, glm, glmnet, lm, update

Auto = data("Auto")


def test_the_call_has_the_datas_name():
    assert str(lm("mpg~weight", Auto).call) == "lm(formula = mpg ~ weight, data = Auto)"


def test_arguments_are_in_rs_order_and_spelling():
    fit = glm(
        data=Auto,
        formula="I(mpg > 23) ~ year",
        family=binomial(link="probit"),
    )
    assert str(fit.call) == 'glm(formula = I(mpg > 23) ~ year, family = binomial(link = "probit"), \n    data = Auto)'
    x, y = Auto[["weight", "year"]], Auto["mpg"]
    assert str(glmnet(x, y, lambda_=[2, 1], alpha=1.0).call) == "glmnet(x = x, y = y, alpha = 1, lambda = c(2, 1))"


def test_code_without_source_finds_the_name_among_its_variables():
    assert "data = cars" in str(eval("lm('mpg ~ year', cars)", {"lm": lm, "cars": Auto}).call)


def test_an_indirect_call_claims_no_name():
    (fit,) = map(lm, ["mpg ~ year"], [Auto])
    assert str(fit.call) == "lm(formula = mpg ~ year, data = <DataFrame>)"


def test_the_name_survives_update_and_pickling():
    fit = pickle.loads(pickle.dumps(lm("mpg ~ weight", Auto)))
    assert str(update(fit, "log(.) ~ .").call) == "lm(formula = log(mpg) ~ weight, data = Auto)"


def test_named_arguments_are_matched_first_as_in_r():
    fit = glm("I(mpg > 23) ~ year", Auto, family=binomial)
    assert str(fit.call) == "glm(formula = I(mpg > 23) ~ year, family = binomial, data = Auto)"
    assert fit.coef().equals(glm("I(mpg > 23) ~ year", binomial, Auto).coef())
