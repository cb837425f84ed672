"""What any value has: its class, size, names and attributes; converting and comparing values."""
