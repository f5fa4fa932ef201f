"""Adjudicates a download, with no account and no stored state."""

from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo
from pathlib import Path
from typing import Any

from engines import Choice, Refusal
from engines.table import Table
from engines.words import HOST, PUBLIC
from sheetsync import codes, downloads, stamps
from sheetsync.errors import Problem
from sheetsync.matchfile import Settings
from sheetsync.referee import commands, moves, views
from sheetsync.referee.referee import Referee
from sheetsync.responses import Response, Responses, Senders
from sheetsync.workbooks import Workbooks

# A download does not say when a code was replaced, so this many of each player's are known.
_ISSUES = 10


@dataclass
class Resolved:
    referee: Referee
    rows: dict[int, int]
    """Each row's place in the referee's receipts."""

    def viewer(self, typed: str) -> str:
        try:
            return Choice("--as", [HOST, PUBLIC, *self.referee.seats]).parse(typed)
        except Refusal as refusal:
            raise Problem(str(refusal)) from None

    def report(self, viewer: str) -> dict[str, Any]:
        view = views.view(self.referee, viewer)
        deadline = None if view.deadline is None else datetime.fromtimestamp(view.deadline, UTC).isoformat()
        report: dict[str, Any] = {
            "game": self.referee.table.game.id,
            "status": view.status,
            "phase": view.phase,
            "deadline": deadline,
            "tabs": {tab.title: tab.values() for tab in Workbooks(self.referee).of(viewer)},
        }
        if viewer == HOST:
            keys = ("player", "action", "status", "reason")
            receipts = ((row, self.referee.receipts[place]) for row, place in sorted(self.rows.items()))
            report["receipts"] = [
                {"row": row} | {key: getattr(each, key) for key in keys} for row, each in receipts
            ]
            report["result"] = result(self.referee.table)
        return report


def result(table: Table) -> dict[str, Any] | None:
    if (outcome := table.outcome) is None:
        return None
    keys = ("winners", "tokens", "scores", "candidate", "opponent", "eliminated")
    return (
        {key: getattr(outcome, key) for key in keys} | {"garnets": table.game.garnets.balances} | outcome.more
    )


def resolve(
    settings: Settings, path: Path, at: float, zone: tzinfo | None = None, day_first: bool | None = None
) -> Resolved:
    referee = Referee(settings, instant=True)
    by_code = {
        codes.plain(codes.code(settings.seed, player, issue)): player
        for player in settings.players
        for issue in range(_ISSUES)
    }
    by_email = {email: player for player, email in settings.file.emails.items()}
    verified = settings.file.google.verified_emails
    senders = Senders(by_code, by_email if verified else {}, Choice("Player", settings.players))
    rows = {}
    for sent, response in _in_order(path, _responses(path, referee), zone, day_first):
        if sent <= at:
            row = senders.submission(response, sent)
            by_host = row.player == HOST
            rows[response.row] = (
                commands.submit_row(referee, row) if by_host else moves.submit(referee, row, sent)
            )
    referee.advance(at, at)
    return Resolved(referee, rows)


def _responses(path: Path, referee: Referee) -> list[Response]:
    tables, cause = [], "it is empty"
    for grid in downloads.grids(path):
        try:
            tables.append(list(Responses(grid, referee.table.game.actions.values())))
        except Problem as problem:
            cause = str(problem) if grid else cause
    if not tables:
        raise Problem(f"{path} is not a table of responses: {cause}.")
    filled = [table for table in tables if table]
    if len(filled) > 1:
        raise Problem(
            f"{path} has {len(filled)} tabs of responses. Give a file with only the one that counts."
        )
    return filled[0] if filled else []


def _in_order(
    path: Path, responses: list[Response], zone: tzinfo | None, day_first: bool | None
) -> list[tuple[float, Response]]:
    timed, place = [], str(path)
    try:
        if day_first is None:
            day_first = stamps.day_first(response.stamp for response in responses)
        for response in responses:
            place = f"{path}, row {response.row}"
            timed.append((stamps.moment(response.stamp, zone, day_first), response))
    except stamps.Unsettled as error:
        raise Problem(f"{place}: {error}. Add --dates day-first or --dates month-first.") from None
    except ValueError as error:
        raise Problem(f"{place}: the Timestamp cannot be read: {error}.") from None
    return sorted(timed, key=lambda each: each[0])
