"""What duels share. A `Referee` runs any number of `Duel`s on one set of decisions, alone or in a bracket."""

from engines.duels.duel import Duel, apart
from engines.duels.live import declare_live_actions, lobby, pick_first
from engines.duels.referee import Referee
from engines.duels.rules import DuelRules, Everyone
from engines.duels.standalone import DuelGame

__all__ = [
    "Duel",
    "DuelGame",
    "DuelRules",
    "Everyone",
    "Referee",
    "apart",
    "declare_live_actions",
    "lobby",
    "pick_first",
]
