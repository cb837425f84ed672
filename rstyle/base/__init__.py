"""R's own functions, a module to a topic. Each is written once, on R values, and serves formulas and ``r`` alike.

`registry` says how to write one.
"""
