from rstyle.design.memory import LABEL_BYTES, require_memory

__all__ = ["LABEL_BYTES", "require_memory"]
