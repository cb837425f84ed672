"""R's formulas."""
