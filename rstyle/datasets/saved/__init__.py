"""R's serialisation format, which "R Internals" describes, read in two steps.

``parser`` turns a file's bytes into a ``tree`` of R objects. Then ``conversion`` turns that tree into pandas and numpy
objects, or ``r_values`` turns it into R values.
"""
