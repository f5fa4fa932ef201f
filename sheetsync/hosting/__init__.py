"""What a host does around a match on Google: sign in, set up, check, run and recover it."""
