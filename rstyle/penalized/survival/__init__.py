"""Survival responses, Cox's partial likelihood, the concordance index and survival curves."""
