"""Writing Python's syntax tree from R's."""
