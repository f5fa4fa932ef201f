"""Ballot: sealed questions that a host sets up in the match file."""
