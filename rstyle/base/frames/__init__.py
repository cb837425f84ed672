"""Making data frames, and binding them, matrices and vectors together."""
