"""A match as the list of steps that played it, with no times."""

from dataclasses import dataclass
from typing import NamedTuple

from engines.actions import Move
from engines.game import Game
from engines.prompts import Ask, Turn
from engines.rules import Setup
from engines.table import Table
from engines.words import Refusal


class Sent(NamedTuple):
    prompt: str
    player: str
    action: str
    move: Move


class Closed(NamedTuple):
    prompt: str
    forfeits: tuple[str, ...] = ()


Step = Sent | Closed


def apply(table: Table, step: Step) -> Ask | None:
    """Takes one step, or refuses it if it does not fit. Returns the ask that a move answered."""
    prompt = table.open.get(step.prompt)
    if isinstance(step, Closed):
        if prompt is None or (isinstance(prompt, Turn) and prompt.missing() and not step.forfeits):
            raise Refusal("That turn is not over.")
        table.close(prompt, step.forfeits)
        return None
    found, asks = table.find(step.player, step.action)
    if found is not prompt:
        raise Refusal("That turn is not open.")
    ask = table.judge(asks, step.player, step.move)
    table.take(ask, step.player, step.move)
    return ask


@dataclass(frozen=True)
class Story:
    game: type[Game]
    setup: Setup
    steps: tuple[Step, ...]

    def replay(self, steps: int | None = None) -> Table:
        """The table after that many steps, or after all."""
        table = Table(self.game(self.setup)).start()
        for step in self.steps[:steps]:
            apply(table, step)
        return table

    def sent(self, action: str) -> list[tuple[int, Sent]]:
        """Each move of one action, with its place in `steps`."""
        return [
            (place, step)
            for place, step in enumerate(self.steps)
            if isinstance(step, Sent) and step.action == action
        ]
