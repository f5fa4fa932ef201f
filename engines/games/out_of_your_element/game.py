"""Out of Your Element: two duelists fight with cards that others made, and that they cannot see."""

from engines.duels import DuelGame
from engines.games.out_of_your_element.referee import ElementReferee
from engines.games.out_of_your_element.secrets import SECRETS


class OutOfYourElement(DuelGame):
    id = ElementReferee.id
    title = ElementReferee.title
    designer = "elara"
    seats = (6, 24)  # three decks take 18 different cards
    phases = ("Decisions",)
    secrets = SECRETS
    refereed_by = ElementReferee
