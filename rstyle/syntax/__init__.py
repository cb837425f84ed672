"""R's syntax: text to tree, and tree back to text."""
