"""Double Team, by Zero."""
