"""Survival responses, strata, Cox's partial likelihood, the baseline hazard and the concordance index."""
