"""Card Trick, by stealthhack."""
