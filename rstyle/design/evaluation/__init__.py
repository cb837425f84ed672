"""Evaluating R expressions by walking their trees. No text is ever run as Python."""
