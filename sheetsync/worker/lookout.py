"""Reads the master: one request for the responses, the commands and the head of the mirror."""

from dataclasses import dataclass, field

from sheetsync.backends import Backend, BackendError, Range, Survey, tab_id
from sheetsync.responses import Grid
from sheetsync.worker import command_tab, mirror


@dataclass
class Sight:
    as_of: float
    survey: Survey
    thorough: bool
    """Whether the tabs were listed afresh, and the whole mirror and the host's own tabs read too."""
    commands: Grid
    mirror: Grid
    tables: dict[int, Grid] = field(default_factory=dict)
    """The tab of responses and, if thorough, any other that might be one, by id."""


class Lookout:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._survey: Survey | None = None

    def forget(self) -> None:
        """Makes the next look thorough."""
        self._survey = None

    def look(self, master: str, responses: int | None) -> Sight:
        if self._survey is not None:
            try:
                return self._read(master, self._survey, responses, thorough=False)
            except BackendError as error:
                if error.status != 400:
                    raise
                # A tab has been renamed or deleted.
                self.forget()
        survey = self._backend.survey(master)
        sight = self._read(master, survey, responses, thorough=True)
        if responses in survey.tabs and all(
            survey.find(title) for title in (command_tab.TITLE, mirror.TITLE)
        ):
            self._survey = survey
        return sight

    def _read(self, master: str, survey: Survey, responses: int | None, thorough: bool) -> Sight:
        commands, journal = survey.find(command_tab.TITLE), survey.find(mirror.TITLE)
        ranges = {
            id: Range(title, 1 if id == journal and not thorough else None)
            for id, title in survey.tabs.items()
            if id in (commands, journal, responses) or (thorough and id != tab_id(title))
        }
        as_of, found = (
            self._backend.read(master, list(ranges.values())) if ranges else (self._backend.now(), [])
        )
        grids: dict[int | None, Grid] = dict(zip(ranges, found, strict=True))
        sight = Sight(as_of, survey, thorough, grids.pop(commands, []), grids.pop(journal, []))
        sight.tables = {id: grid for id, grid in grids.items() if id is not None}
        return sight
