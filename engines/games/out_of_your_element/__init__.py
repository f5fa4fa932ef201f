"""Out of Your Element, by elara."""
