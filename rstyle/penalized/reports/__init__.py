"""Printouts, summaries, tidy tables and plots of a path and of its cross-validation."""
