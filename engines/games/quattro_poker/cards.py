"""The 50 cards. A card is its label: a colour's letter and a value, such as `A10`."""

from collections.abc import Collection, Iterable
from itertools import filterfalse

COLOURS = {"A": "Apple", "B": "Blueberry", "C": "Clementine", "D": "Durian", "E": "Elderberry"}
VALUE = {f"{colour}{value}": value for colour in COLOURS for value in range(1, 11)}
DECK = tuple(VALUE)

DUELIST_HAND = 7
OTHER_HAND = 4

Cards = tuple[str, ...]

_PLACE = {card: place for place, card in enumerate(DECK)}


def in_order(cards: Iterable[str]) -> Cards:
    """By colour, then by value, so that the order tells nothing of where a card came from."""
    return tuple(sorted(cards, key=_PLACE.__getitem__))


def without(cards: Iterable[str], gone: Collection[str]) -> Cards:
    return tuple(filterfalse(gone.__contains__, cards) if gone else cards)


def shown(cards: Iterable[str]) -> str:
    return ", ".join(cards) or "nothing"


def knocked_out_by(hand: Collection[str]) -> set[str]:
    """The cards next to a duelist's own in the same colour, with 1 next to 10. Their own are spared."""
    return {f"{card[0]}{(VALUE[card] + step - 1) % 10 + 1}" for card in hand for step in (-1, 1)} - set(hand)
