"""The games, and the contract that they are written against.

The names in `__all__` are the public API for writing a game. All else may change between releases.
"""

from engines.actions import Action, Move
from engines.decisions import challenge, challenge_action, ruling, vote, vote_action
from engines.draws import Dice
from engines.facts import Ended, Fact, Standings
from engines.fields import Choice, Number, Text
from engines.game import Game
from engines.lists import ListOf, PerPlayer
from engines.prompts import Ask, Lobby, Options, Phase, Script, Turn, no_move
from engines.rules import Carry, Name, Outcome, Rules
from engines.story import Closed, Sent, Story
from engines.twins import Twin, hidden_draw, hidden_move, hidden_use
from engines.view import View
from engines.words import Refusal

__all__ = [
    "Action",
    "Ask",
    "Carry",
    "Choice",
    "Closed",
    "Dice",
    "Ended",
    "Fact",
    "Game",
    "ListOf",
    "Lobby",
    "Move",
    "Name",
    "Number",
    "Options",
    "Outcome",
    "PerPlayer",
    "Phase",
    "Refusal",
    "Rules",
    "Script",
    "Sent",
    "Standings",
    "Story",
    "Text",
    "Turn",
    "Twin",
    "View",
    "challenge",
    "challenge_action",
    "hidden_draw",
    "hidden_move",
    "hidden_use",
    "no_move",
    "ruling",
    "vote",
    "vote_action",
]
