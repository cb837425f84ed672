"""A lecture on variable selection: best subsets on Credit, then the elastic net and collinearity on Auto.

Run it as ``python docs/examples/lecture.py [FOLDER]``. The plots go to FOLDER, by default ``lecture-plots``.
"""

import sys
from math import nan
from pathlib import Path

from rstyle import coef, cv_glmnet, data, glmnet, lm, plot, predict, regsubsets, set_seed, summary, tidy, vif

folder = Path(sys.argv[1] if len(sys.argv) > 1 else "lecture-plots")
folder.mkdir(parents=True, exist_ok=True)


def show(title, result):
    print(f"\n## {title}\n\n{result}")


def save(name, axes):
    axes.figure.savefig(folder / f"{name}.png")


Credit, Auto = data("Credit"), data("Auto")

subsets = regsubsets("Balance ~ .", Credit, nvmax=8)
show("The best subset of each size", summary(subsets))
show("The same as a data frame", tidy(subsets).to_string())
show("BIC chooses four variables", coef(subsets, summary(subsets).bic.idxmin()))
save("subsets", plot(subsets))

save("path", plot(glmnet("mpg ~ . - name", Auto, alpha=0.99), label=True))
set_seed(12)
cv = cv_glmnet("mpg ~ . - name", Auto, alpha=0.99)
show("The elastic net's penalty, by cross-validation", cv)
print(f"lambda.min = {cv.lambda_min:.9f}, lambda.1se = {cv.lambda_1se:.9f}")
save("cross-validation", plot(cv))

refit = glmnet("mpg ~ . - name", Auto, alpha=0.99, lambda_=cv.lambda_1se)
show("The fit at lambda.1se", coef(refit))
show("It predicts without the variables that it dropped", predict(refit, newx=[[nan, nan, 100, 3000, nan, 80, 1]]))

full = lm("mpg ~ . - name", Auto)
selected = lm("mpg ~ horsepower + weight + year + origin", Auto)
show("Least squares on every variable", summary(full))
show("Least squares on those selected", predict(selected, {"horsepower": 100, "weight": 3000, "year": 80, "origin": 1}))
show("Variance inflation with every variable", vif(full))
show("Variance inflation with those selected", vif(selected))
save("vif", plot(vif(full)))

print(f"\nThe plots are in {folder}.")
