"""Survival responses, Cox's partial likelihood and the concordance index."""
