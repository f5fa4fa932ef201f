"""Quattro Poker, by RedsToad."""
