"""Adds time to a game: deadlines, clocks, receipts and the host's commands. It does no I/O."""
