"""R's functions that make, search, print and write text."""
