"""The shape of the bracket, and what its duels are called."""

from collections.abc import Sequence

GROUPS = ("A", "B")
GROUP_SIZE = 4
OPENERS, FINALS, TIEBREAK = "Openers", "Finals", "Tiebreak"
GARNETS_A_WIN = 2

Pair = tuple[str, str]


def opener_labels(group: str) -> Pair:
    return f"Opener {group}1", f"Opener {group}2"


def final_labels(group: str) -> Pair:
    return f"Winners' final {group}", f"Losers' final {group}"


def opening_pairs(seeds: Sequence[str]) -> tuple[Pair, Pair]:
    return (seeds[0], seeds[3]), (seeds[1], seeds[2])
