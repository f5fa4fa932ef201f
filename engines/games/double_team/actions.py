"""What players can send."""

from collections.abc import Sequence

from engines import Choice, Game, Number, PerPlayer, Text, challenge_action, vote_action
from engines.games.double_team.board import COLOURS, SIGNS

LONGEST_MESSAGE = 399


class Actions:
    """Declares the form's actions. One winner and two send `gift` differently, so each has its own reader."""

    def __init__(self, game: Game, letters: Sequence[str], challenge: bool) -> None:
        symbol = Choice("Sign", SIGNS, also={"×": "X"}), Choice("Colour", COLOURS, aliases=["Color"])
        self.play = game.action("play", "Pick this round's symbol.", *symbol)

        help = "Pay 3 garnets to stay in this round if your line is out."
        self.immunity = game.action("immunity", help, immediate=True)

        to = Choice("To", game.players)
        help = "Pay 1 garnet to write to any player."
        self.message = game.action("message", help, to, Text("Text", LONGEST_MESSAGE), immediate=True)
        help = "Give garnets to a player in your row or column."
        self.transfer = game.action("transfer", help, to, Number("Garnets", 1, 1_000_000), immediate=True)

        guess = PerPlayer(Choice("Guess", letters), game.players)
        self.guess = game.action("guess", "Guess every player's letter, for the Opal.", guess)

        help = "In your row or column. Blank if two won."
        maybe = Choice("Neighbour", letters, help=help, optional=True, aliases=["Neighbor"])
        neighbour = Choice("Neighbour", letters, aliases=maybe.aliases)
        stranger = Choice("Stranger", letters, help="Outside every winner's row and column.")
        gift = game.action("gift", "Winners only: give away Tokens of Life, by letter.", maybe, stranger)
        self.lone_gift = gift.asked("Give away two Tokens of Life, by letter.", neighbour, stranger)
        self.joint_gift = gift.asked("Name the letter that gets the third Token of Life.", stranger)

        vote_action(game, letters, help="A letter.")
        if challenge:
            challenge_action(game, letters, help="A letter.")
