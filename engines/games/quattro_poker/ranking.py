"""What a hand is worth: its best four cards."""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import combinations
from typing import NamedTuple

from engines.games.quattro_poker.cards import VALUE, Cards

KINDS = (
    "straight flush",
    "four of a kind",
    "flush",
    "straight",
    "three of a kind",
    "two pair",
    "pair",
    "high card",
)
"""Best first, which in this deck is rarest first."""

Strength = tuple[int, tuple[int, ...]]


class Rank(NamedTuple):
    strength: Strength
    """The greater wins. A short hand has fewer values, so its missing card counts lowest."""
    kind: str
    cards: Cards

    def __str__(self) -> str:
        return f"{self.kind.capitalize()}: {', '.join(self.cards)}" if self.cards else "No cards"


@cache
def _classify(values: tuple[int, ...], one_colour: bool) -> tuple[str, tuple[int, ...]]:
    telling = tuple(sorted(values, key=lambda value: (values.count(value), value), reverse=True))
    most, different = values.count(telling[0]), len(set(values))
    if different == 4 and telling[0] - telling[3] == 3:
        return "straight flush" if one_colour else "straight", telling
    if different == 4 and one_colour:
        return "flush", telling
    if most == 2 and len(values) - different == 2:
        return "two pair", telling
    return ("high card", "pair", "three of a kind", "four of a kind")[most - 1], telling


def classify(cards: Sequence[str]) -> tuple[str, tuple[int, ...]]:
    """The kind of one to four cards, and their values as compared: larger groups first, then high to low."""
    return _classify(tuple(sorted([VALUE[card] for card in cards])), len({card[0] for card in cards}) == 1)


@lru_cache(maxsize=256)
def rank(hand: Cards, order: tuple[str, ...] = KINDS) -> Rank:
    """`order` has the kinds, best first."""
    best = Rank((0, ()), "", ())
    for four in combinations(hand, min(4, len(hand))) if hand else ():
        kind, values = classify(four)
        strength = (len(order) - order.index(kind), values)
        if strength > best.strength:
            best = Rank(strength, kind, four)
    telling = best.strength[1]
    return best._replace(cards=tuple(sorted(best.cards, key=lambda card: telling.index(VALUE[card]))))
