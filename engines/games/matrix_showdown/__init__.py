"""Supreme Matrix Showdown, by elara."""
