"""A season: a ledger of finished matches, from which each next match starts."""
