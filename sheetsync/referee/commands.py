"""The host's commands. Each returns its answer, or raises `Refusal` and changes nothing."""

import re
from collections.abc import Callable
from typing import Literal, NamedTuple

from engines import Choice, Closed, ListOf, Number, Outcome, Refusal, Sent
from engines.cells import Cells
from engines.fields import Field
from engines.words import HOST, counted, fold, listed, quoted
from sheet_templates.times import length
from sheetsync.referee import moves
from sheetsync.referee.history import Adjusted, Finished, Played
from sheetsync.referee.referee import Referee
from sheetsync.referee.timers import PhaseTimer, TurnTimer
from sheetsync.schedule import seconds


class Order(NamedTuple):
    """A command as the host wrote it."""

    command: str
    player: str = ""
    details: str = ""


class Call(NamedTuple):
    referee: Referee
    order: Order
    now: float

    @property
    def player(self) -> str:
        return str(
            Choice("Player", self.referee.settings.players).read(Cells([("Player", self.order.player)]))
        )

    def details(self, example: str) -> str:
        if not self.order.details.strip():
            raise Refusal(f"Details is empty. Write, for example: {example}")
        return self.order.details.strip()

    def running(self) -> Referee:
        if self.referee.table.outcome or not self.referee.table.started:
            raise Refusal(
                "The match is over." if self.referee.table.outcome else "The match has not started."
            )
        return self.referee


class Command(NamedTuple):
    run: Callable[[Call], str]
    help: str
    any_phase: bool = False
    """Whether it still means the same after the phase for which it was written has closed."""


def _close(call: Call) -> str:
    referee = call.running()
    timers = [timer for timer in referee.timers.values() if isinstance(timer, PhaseTimer)]
    if not timers:
        raise Refusal("Live turns cannot be closed. Use submit, extend, pause or withdraw.")
    if any(timer.reviewing for timer in timers):
        raise Refusal("It has closed, and its result is held for you. Run approve to send it out.")
    for timer in timers:
        timer.forced = min(call.now, timer.closes() or call.now)
        timer.hold = None
    referee.refresh(call.now)
    return f"Closed {timers[0].prompt.name}."


def _extend(call: Call) -> str:
    referee = call.running()
    try:
        by = seconds(call.details("2h").removeprefix("+"))
    except ValueError as error:
        raise Refusal(f"{error}.") from None
    timers = [each for each in referee.timers.values() if not isinstance(each, PhaseTimer) or each.deadline]
    if not timers:
        raise Refusal("There is no deadline or clock to extend.")
    for timer in timers:
        timer.extend(by, call.now)
        if isinstance(timer, PhaseTimer) and not referee.missing(timer.prompt):
            # Everyone is in, so an early close would take the extra time straight back.
            timer.resend_after = call.now
        if not isinstance(timer, TurnTimer) or timer.prompt.missing():
            timer.hold, timer.reviewing = None, False
    referee.refresh(call.now)
    return f"Extended by {length(by)}."


def _pause(call: Call) -> str:
    if call.referee.paused or call.referee.table.outcome:
        raise Refusal("The match is already paused." if call.referee.paused else "The match is over.")
    call.referee.pause(call.now)
    call.referee.refresh(call.now)
    return "Paused."


def _resume(call: Call) -> str:
    referee = call.referee
    if not referee.paused:
        raise Refusal("The match is not paused.")
    if isinstance(timer := referee.timers.get(referee.reopened or ""), PhaseTimer):
        timer.resend_after = call.now
    referee.reopened = None
    referee.resume(call.now)
    referee.refresh(call.now)
    return "Resumed."


def _rule(call: Call) -> str:
    referee = call.running()
    asked = referee.table.asks(HOST)
    if not asked:
        raise Refusal("There is no ruling to make.")
    prompt, ask = asked[0]
    move = ask.action.read(Cells([("Choice", call.order.details or call.order.player)]))
    referee.play(Played(Sent(prompt.key, HOST, "rule", move), call.now), call.now)
    return f"Ruled: {move['Choice']}."


def _approve(call: Call) -> str:
    held = [timer for timer in call.referee.timers.values() if timer.reviewing]
    if not held:
        raise Refusal("No result is waiting for your approval.")
    for timer in held:
        if timer.prompt.key in call.referee.timers:
            call.referee.close(timer, call.now)
    return "Approved."


def _undo(call: Call) -> str:
    referee = call.referee
    last = next((played for played in reversed(referee.history.played) if played.undoable), None)
    if last is None:
        raise Refusal("No phase has closed yet.")
    referee.rewrite((each for each in referee.history.played if each is not last), "Void: the host ran undo.")
    if not referee.reopened:
        referee.pause_outlasts_undo = referee.paused
    referee.pause(call.now)
    referee.reopened = last.step.prompt if isinstance(last.step, Closed) else next(iter(referee.table.open))
    prompt = referee.table.open[referee.reopened]
    name = prompt.name if prompt.among is None else f"a part of {referee.table.game.phase}"
    referee.say(f"The host reopened {name}. What followed it is void.", correction=True)
    referee.next_phase()
    referee.refresh(call.now)
    return f"Reopened {prompt.name}, paused. Run close to score it again, or resume to let it be replayed."


def _labelled(text: str, fields: list[Field]) -> Cells:
    """Reads `Sign: X; Colour: Red`, as receipts show a move. A lone field needs no label."""
    names = "|".join(re.escape(name) for field in fields for name in (field.column, *field.aliases))
    before, *rest = re.split(rf"(?:^|[\s,;]+)({names}|Final)\s*[=:]", text, flags=re.IGNORECASE)
    if before.strip() and len(fields) != 1:
        example = "; ".join(f"{field.column}: …" for field in fields)
        raise Refusal(f"{quoted(before)} has no label. Write it like this: {example or 'the action alone'}")
    return Cells([(fields[0].column if fields else "", before), *zip(rest[::2], rest[1::2], strict=True)])


def _submit(call: Call) -> str:
    referee, player = call.running(), call.player
    name, _, rest = call.details("the action, and then its columns as a receipt shows them").partition(" ")
    action = referee.table.game.actions[
        Choice("The action", referee.table.game.actions).parse(name.rstrip(":"))
    ]
    rest = rest.strip()
    cells = _labelled(
        rest[1:-1] if rest.startswith("(") and rest.endswith(")") else rest, list(action.fields)
    )
    receipt = moves.as_typed(referee, moves.Submission(call.now, player, ()))
    receipt = receipt._replace(action=action.name, reason="Sent for you by the host.")
    place = moves.play(referee, receipt, cells, call.now, by_host=True)
    return f"Sent for {player}: {action.name} {referee.receipts[place].move}".strip()


def _void(call: Call) -> str:
    referee, player = call.running(), call.player
    own = [
        place for place in referee.receipts_of.get(player, []) if referee.receipts[place].status == "accepted"
    ]
    if call.order.details.strip():
        number = Number("The receipt's number", 1, 999_999).parse(call.order.details.strip().lstrip("#"))
        own = [place for place in own if referee.receipts[place].number == number]
    history = referee.history.played
    target = next((played for played in history if own and played.receipt == own[-1]), None)
    if target is None:
        raise Refusal(f"{player} has no such accepted move. The Rows tab has each receipt's number.")
    assert isinstance(target.step, Sent)
    since = history[history.index(target) :]
    if target.step.prompt not in referee.table.open and any(played.undoable for played in since):
        raise Refusal("That move's phase has closed. Run undo first.")
    referee.rewrite((played for played in history if played is not target), "Void: the host cancelled it.")
    if isinstance(referee.timers.get(target.step.prompt), TurnTimer):
        del referee.timers[target.step.prompt]
    referee.say("The host voided a move.", correction=True)
    referee.refresh(call.now)
    return f"Voided {player}'s {target.step.action} (#{referee.receipts[own[-1]].number})."


def _adjust(call: Call, what: Literal["garnets", "score"]) -> str:
    referee, player = call.running(), call.player
    change = Number("The change", -9999, 9999).parse(call.details("+2 or -1"))
    referee.play(Played(Adjusted(what, player, change)), call.now)
    if what == "garnets":
        referee.say("The host changed a garnet balance.", correction=True)
        return f"{player} now has {counted(referee.table.game.garnets[player], 'garnet')}."
    game = referee.table.game
    referee.say(f"{game.alias(player)}'s score changes by {change:+}.", correction=not game.host_keeps_score)
    return f"Changed {player}'s score by {change:+}."


def _announce(call: Call) -> str:
    call.referee.say(call.details("Round 2 starts an hour late."))
    return "Announced."


def _note(call: Call) -> str:
    call.referee.say(call.details("You found the Onyx."), to=call.player)
    return f"Told {call.player}."


def _relink(call: Call) -> str:
    call.referee.seats[call.player].issue += 1
    return f"{call.player}'s old code and workbook no longer work. Send them the new link in the Players tab."


def _replace(call: Call) -> str:
    referee, player = call.running(), call.player
    words = call.details("Zed zed@example.com").replace(",", " ").split()
    emails = [word.lower() for word in words if re.fullmatch(r"[^@]+@[^@]+\.[^@]+", word)]
    name = " ".join(word for word in words if word.lower() not in emails)
    if not name or fold(name) in map(fold, referee.seats):
        raise Refusal(
            "Details needs the name of someone new, and then their Google address if they have one."
        )
    seat = referee.seats[player]
    seat.issue += 1
    seat.substitute, seat.email, seat.withdrawn = name, next(iter(emails), None), False
    referee.say(f"{name} now plays in {player}'s place, under the name {player}.")
    referee.refresh(call.now)
    return f"Send {name} the new link that the Players tab has for {player}."


def _withdraw(call: Call) -> str:
    referee, player = call.running(), call.player
    if referee.seats[player].withdrawn:
        raise Refusal(f"{player} is already withdrawn.")
    referee.seats[player].withdrawn = True
    referee.say(f"{player} has been withdrawn from the match.")
    referee.refresh(call.now)
    return f"Nobody waits for {player} again. They get the default, and forfeit any live turn."


def _end(call: Call) -> str:
    referee, players = call.running(), call.referee.settings.players
    fields: list[Field] = [ListOf(Choice(name, players), 0, len(players)) for name in ("Winners", "Tokens")]
    fields[0].aliases = ["Winner"]
    fields += [Choice(name, players, optional=True) for name in ("Candidate", "Opponent", "Eliminated")]
    cells = _labelled(call.order.details, fields)
    winners, tokens, *named = (field.read(cells) for field in fields)
    outcome = Outcome(list(winners), dict.fromkeys(tokens, 1), dict(referee.table.game.scores), *named)
    referee.play(Played(Finished(outcome), undoable=True), call.now)
    referee.verdicts += 1
    referee.reopened = None
    referee.next_phase()
    return f"Ended the match, with {listed(winners) or 'nobody'} as winner."


COMMANDS = {
    "close": Command(_close, "Closes the phase now, or starts the duels in a Lobby."),
    "extend": Command(_extend, "Details: 2h. Moves the deadline, or adds to every running clock."),
    "pause": Command(_pause, "Stops deadlines and clocks.", any_phase=True),
    "resume": Command(_resume, "Ends a pause.", any_phase=True),
    "rule": Command(_rule, "Details: your choice. Settles a ruling."),
    "approve": Command(_approve, "Sends out a result or a forfeit that is held for you."),
    "undo": Command(_undo, "Reopens the last closed phase, paused, or takes back a forfeit."),
    "submit": Command(_submit, "Player, and Details: the action, then Column: value; Column: value."),
    "void": Command(_void, "Player, and Details: a receipt's number, or nothing for their last move."),
    "garnets": Command(lambda call: _adjust(call, "garnets"), "Player, and Details: 2 or -1. Adds garnets."),
    "score": Command(lambda call: _adjust(call, "score"), "Player, and Details: 2 or -1. Adds points."),
    "announce": Command(_announce, "Details: the text. Tells everyone.", any_phase=True),
    "note": Command(_note, "Player, and Details: the text. Tells that player alone.", any_phase=True),
    "relink": Command(_relink, "Player. Replaces a code and a workbook that leaked.", any_phase=True),
    "replace": Command(_replace, "Player, and Details: the substitute's name and Google address, if any."),
    "withdraw": Command(_withdraw, "Player. Nobody waits for them again."),
    "end": Command(_end, "Ends the match. Details, if you like: Winners: …; Tokens: …; Eliminated: …"),
}


def name_of(order: Order) -> str:
    return str(Choice("Command", COMMANDS).read(Cells([("Command", order.command)])))


def run(referee: Referee, order: Order, now: float) -> str:
    return COMMANDS[name_of(order)].run(Call(referee, order, now))


def submit_row(referee: Referee, row: moves.Submission) -> int:
    """Runs a command that a download has as a row from `host`. Returns its receipt's place."""
    referee.advance(row.at, row.at, exactly_too=False)
    place = referee.record(moves.as_typed(referee, row))
    cells = Cells(row.cells)
    try:
        if row.flaw:
            raise Refusal(row.flaw)
        order = Order(cells.text("Action"), cells.text("Who"), cells.text("Details", "By", "Choice"))
        run(referee, order, row.at)
        referee.amend(place, status="accepted")
    except Refusal as refusal:
        referee.amend(place, reason=str(refusal))
    return place
