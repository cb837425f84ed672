"""Work by items, groups or keys: the ``apply`` family, tables of counts, and ``merge``."""
