"""How a round's cards move the scores, and what the final scores mean."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from engines.games.card_trick.cards import card_named

LOWEST_BONUS = 3


class Landed(NamedTuple):
    """A card on its target, with no trace of who played it. Only a Friend `effect` has a `friend`."""

    card: str
    effect: str
    friend: str | None


class Pile(NamedTuple):
    """All that was played on one player in a round."""

    target: str
    cards: tuple[Landed, ...]
    minuses: int
    reversals: int


def holders(scores: Mapping[str, int], score: int) -> list[str]:
    return [player for player, points in scores.items() if points == score]


def changes(piles: Iterable[Pile], before: Mapping[str, int]) -> dict[str, int]:
    """Each player's gain or loss. 1st and Last go by `before`, so the cards' order does not matter."""
    ends = {"1st": holders(before, max(before.values())), "Last": holders(before, min(before.values()))}
    moved = dict.fromkeys(before, 0)
    for_all = 0
    for pile in piles:
        for landed in pile.cards:
            kind, points = card_named(landed.effect)
            if landed.friend is not None:
                moved[landed.friend] += points
            elif kind == "You":
                moved[pile.target] += points
            elif kind in ends:
                for player in ends[kind]:
                    moved[player] += points
            else:
                for_all += points
                if kind == "Rivals":
                    moved[pile.target] -= points
    return {player: points + for_all for player, points in moved.items()}


def at_the_ends(scores: Mapping[str, int]) -> list[str]:
    """Whoever has at most one player above them, or at most one below."""
    ranked = sorted(scores.values())
    return [player for player, score in scores.items() if not ranked[1] < score < ranked[-2]]


def nearest_the_mean(scores: Mapping[str, int], among: Iterable[str]) -> list[str]:
    # Scaled by the number of players, so that the mean is never rounded.
    total = sum(scores.values())
    gaps = {player: abs(scores[player] * len(scores) - total) for player in among}
    return holders(gaps, min(gaps.values(), default=0))


def prizes(scores: Mapping[str, int]) -> dict[str, int]:
    """The garnets that each final score pays."""
    lowest = min(scores.values())
    return {player: abs(score) // 2 + LOWEST_BONUS * (score == lowest) for player, score in scores.items()}
