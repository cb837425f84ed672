"""What the porter learns about a script before it writes any Python."""
