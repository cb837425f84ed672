"""Reading what callers give: columns of any dtype, frames of any library, matrices and per-row arguments."""
