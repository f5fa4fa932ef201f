"""The Death Match Tournament, by elara."""
