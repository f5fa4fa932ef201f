"""A duel as a match of its own: a Death Match, whose loser is eliminated."""

from collections.abc import Iterable
from typing import Any, ClassVar

from engines import Carry, Game, Outcome, Script
from engines.duels.facts import Paired
from engines.duels.referee import Referee
from engines.duels.rules import DuelRules

_LABEL = "Death Match"


class DuelGame(Game):
    usual_seats = 8
    refereed_by: ClassVar[type[Referee]]
    rules: DuelRules

    def prepare(self) -> None:
        one, other = self.rules.duelists
        advantage = self.rules.advantage or self.dice("advantage").choice((one, other))
        self.referee = self.refereed_by(self)
        self.paired = Paired(_LABEL, _LABEL, self.id, (one, other), advantage)
        self.announce(self.paired)

    def play(self) -> Script[Outcome]:
        (duel,) = yield from self.referee.play(_LABEL, [self.paired])
        won = duel.result
        return Outcome([won.winner], scores=dict(won.scores), eliminated=won.loser, more=duel.details())

    def adjust_score(self, player: str, change: int) -> None:
        self.referee.adjust_score(player, change)

    def edges(self, outcome: Outcome) -> Iterable[tuple[str, str, bool]]:
        for duelist in self.paired.duelists:
            yield "Advantage", "yes" if duelist == self.paired.advantage else "no", duelist in outcome.winners

    @classmethod
    def inherit(cls, carry: Carry) -> dict[str, Any]:
        return {"duelists": [carry.candidate, carry.opponent]} if carry.candidate and carry.opponent else {}
