"""What one viewer may know. A layout receives this and never the game, so it has nothing to leak."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeVar

from engines.actions import Action
from engines.facts import Fact, Told
from engines.prompts import Options
from engines.words import HOST

F = TypeVar("F", bound=Fact)


class Receipt(NamedTuple):
    number: int
    """Counted for each sender apart: one count for all would show how busy the others are."""
    at: float
    player: str | None
    phase: str
    action: str
    move: str
    """As understood or, if it was rejected, as typed."""
    status: Literal["accepted", "replaced", "rejected"]
    reason: str | None = None


class Clock(NamedTuple):
    """A live turn's times. They are None while the clock stands still."""

    move_by: float | None
    forfeit_at: float | None
    reserve: float


@dataclass(frozen=True)
class Task:
    """Something that the viewer can send now."""

    prompt: str
    action: Action
    owed: bool
    options: Options
    standing: str | None = None
    final: bool = True
    turn: str | None = None
    """A live turn's id, for its link."""
    clock: Clock | None = None


class Notice(Fact):
    """From the host. A correction marks that something was changed by hand."""

    text: str
    correction: bool = False

    def news(self) -> str:
        return f"{'Correction' if self.correction else 'From the host'}: {self.text}"


@dataclass(frozen=True)
class View:
    viewer: str
    """A player's name, `PUBLIC` or `HOST`."""
    players: tuple[str, ...]
    told: tuple[Told, ...]
    """In the order learnt. Only the host is shown who else was told."""
    garnets: Mapping[str, int]
    """The balances that this viewer may know."""
    status: Literal["running", "paused", "finished"] = "running"
    phase: str | None = None
    deadline: float | None = None
    remark: str = ""
    """Why the deadline is as it is, if that needs saying."""
    tasks: tuple[Task, ...] = ()
    receipts: tuple[Receipt, ...] = ()

    @property
    def unmasked(self) -> bool:
        return self.viewer == HOST

    def all(self, kind: type[F]) -> list[F]:
        return [told.fact for told in self.told if isinstance(told.fact, kind)]

    def last(self, kind: type[F]) -> F | None:
        return next((told.fact for told in reversed(self.told) if isinstance(told.fact, kind)), None)


def heard_by(viewer: str, everything: list[Told]) -> tuple[Told, ...]:
    """The one filter through which facts reach a viewer."""
    heard: dict[int, Told] = {}
    for told in everything:
        if viewer == HOST or told.to is None:
            heard.setdefault(id(told.fact), told)
        elif viewer in told.to:
            heard.setdefault(id(told.fact), told if len(told.to) == 1 else told._replace(to=(viewer,)))
    return tuple(heard.values())
