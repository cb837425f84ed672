"""Arrays in, records out: the numerical routines that the model families share."""
