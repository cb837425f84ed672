"""R's way of writing numbers, names, vectors and tables as text."""
