"""A match in a browser on this machine: the real worker and layouts, with bots in the empty seats."""
