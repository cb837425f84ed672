"""What is built on the solver: the rows that it is given, and reading, relaxing and finishing its path."""
