"""Reading what callers give: responses, weights and offsets, and columns of numbers that came as text."""
