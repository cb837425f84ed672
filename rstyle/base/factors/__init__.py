"""Factors: making, recoding and crossing them, and cutting numbers into them."""
