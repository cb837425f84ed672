"""Measures of prediction error, and the functions that apply them to test data."""
