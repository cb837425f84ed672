"""R's serialisation format, which "R Internals" describes, read in two steps.

``parser`` turns a file's bytes into a ``tree`` of R objects, and ``conversion`` turns that tree into Python's values.
"""
