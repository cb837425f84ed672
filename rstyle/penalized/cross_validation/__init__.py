"""``cv_glmnet``: fitting and scoring the folds, and the result."""
