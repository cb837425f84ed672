"""The numerical routines that the model families share. Each takes plain arrays, and returns arrays or a record."""
