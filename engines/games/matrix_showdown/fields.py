"""The columns of this game's moves, and the other ways in which people spell them."""

from collections.abc import Sequence
from typing import Any

from engines import Choice, Number
from engines.games.matrix_showdown.betting import ALIGNMENTS, ENTROPY, GUESSES, MORALITY

_SPELLINGS: dict[str, str | Sequence[str]] = {
    **{"".join(word[0] for word in name.split()): name for name in ALIGNMENTS},
    **{name.replace(" ", "-"): name for name in ALIGNMENTS},
    "Neutral Neutral": "True Neutral",
    "NN": "True Neutral",
    "Neutral": [name for name in ALIGNMENTS if "Neutral" in name],
}
ALIGNMENT = Choice("Alignment", ALIGNMENTS, also=_SPELLINGS)


def _guess(*neutrals: str) -> Choice:
    bracketed = {f"Neutral ({axis})": f"Neutral {axis}" for axis in ("entropy", "morality")}
    return Choice("Guess", GUESSES, also={"Neutral": neutrals, **bracketed})


FIRST_GUESS = _guess(ENTROPY[1], MORALITY[1])
SECOND_GUESS: dict[tuple[str, ...], Choice] = {axis: _guess(axis[1]) for axis in (ENTROPY, MORALITY)}
"""By the axis that is left, on which a bare Neutral has only one meaning."""


class _Chips(Number):
    def wanted(self, among: Sequence[Any] | None = None) -> str:
        # The field's own top is no rule of the game, so it is not worth quoting.
        return "a whole number, 0 or more" if among is None else super().wanted(among)


CHIPS = _Chips("Chips", 0, 10**12 - 1, help="Your workbook shows the legal range.")
