"""One module a game, with its `Layout`, and beside it the `[rules]` of its starter match file."""
