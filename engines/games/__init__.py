"""One package a game. Each has a `game` module that defines one `Game`."""
