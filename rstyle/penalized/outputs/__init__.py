"""The lists, tables and vectors in which glmnet's results come, each with R's printout."""
