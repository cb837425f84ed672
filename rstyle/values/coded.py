from rstyle.design.values import Coded, label_of, level_positions, relabelled

__all__ = ["Coded", "label_of", "level_positions", "relabelled"]
