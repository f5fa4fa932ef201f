"""A game's own part of the workbooks. As it stands, it lays out any game from its facts."""

import dataclasses
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from engines import Ended, Fact, Standings, View
from engines.facts import Balance, Defaulted, Note, Told
from engines.view import Notice
from sheet_templates.form import Links
from sheet_templates.grid import Tab
from sheet_templates.sheet import Sheet, Value

# Every workbook already has a place for these.
_SHOWN_ELSEWHERE = (Balance, Defaulted, Ended, Note, Notice, Standings)


class Layout:
    """Override what you want to draw yourself. Each method is given one viewer's facts and nothing more."""

    featured = False
    """Whether `sheetsync demo` plays this game when none is named."""

    def __init__(self, description: str = "") -> None:
        self.description = description

    def board(self, view: View) -> list[Tab]:
        """The game's tabs. Every workbook gets them, each drawn from its own viewer's facts."""
        sheet = Sheet("Board")
        write_facts(sheet, [told for told in view.told if told.to is None], "Results will appear here.")
        return [*standings(view), sheet.tab()]

    def secrets(self, view: View, sheet: Sheet, links: Links) -> None:
        """Adds what a player alone knows to their first tab, which has two columns."""
        private = [told for told in view.told if told.to is not None]
        write_facts(sheet, private, "", prefix="For you: ")

    def unmasked(self, view: View) -> list[Tab]:
        """The tabs that only the host and the spoiler workbook get."""
        sheet = Sheet("Secrets")
        write_facts(sheet, [told for told in view.told if told.to is not None], "There are no secrets yet.")
        return [sheet.tab()]

    def rules(self, view: View) -> Mapping[str, Sequence[str]]:
        """The rules as set for this match: paragraphs under headings."""
        paragraphs = [" ".join(each.split()) for each in self.description.split("\n\n") if each.strip()]
        return {"How to play": paragraphs} if paragraphs else {}


def standings(view: View, name: str = "Player", unit: str = "Points") -> list[Tab]:
    """The latest scores as a tab, if there are any."""
    latest = view.last(Standings)
    if latest is None:
        return []
    sheet = Sheet("Standings", (70, 210, 90), header=("Place", name, unit))
    scores = list(latest.scores.values())
    for who, score in latest.scores.items():
        sheet.row(1 + sum(other > score for other in scores), who, score)
    return [sheet.tab()]


def write_facts(sheet: Sheet, facts: Iterable[Told], if_none: str, prefix: str = "") -> None:
    """Writes facts by phase, the latest phase first, with a line for each field."""
    phases: dict[str, list[Told]] = {}
    for told in facts:
        if not isinstance(told.fact, _SHOWN_ELSEWHERE):
            phases.setdefault(told.phase or "Before the start", []).append(told)
    for phase, group in reversed(phases.items()):
        sheet.heading(prefix + phase)
        for told in group:
            whose = f" ({', '.join(told.to) or 'host'})" if told.to is not None and not prefix else ""
            sheet.text(_title(type(told.fact).__name__) + whose, "header")
            _write_fields(sheet, told.fact)
    if if_none and not phases:
        sheet.text(if_none, "muted")


def _write_fields(sheet: Sheet, fact: Fact) -> None:
    for field in dataclasses.fields(fact):  # type: ignore[arg-type]
        value = getattr(fact, field.name)
        if isinstance(value, Mapping) and value:
            sheet.text(_title(field.name), "label")
            for key, item in value.items():
                sheet.row(str(key), _plain(item), stretch=True)
        else:
            sheet.pair(_title(field.name), _plain(value))


def _title(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name).capitalize()


def _plain(value: Any) -> Value:
    if isinstance(value, bool):
        return "Yes" if value else "No"
    if isinstance(value, Mapping):
        return ", ".join(f"{key}: {_plain(item)}" for key, item in value.items()) or "none"
    if isinstance(value, list | tuple):
        return ", ".join(str(_plain(item)) for item in value) or "none"
    return value if isinstance(value, int) else "none" if value is None else str(value)
