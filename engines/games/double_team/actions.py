"""What players can send."""

from collections.abc import Sequence

from engines import Action, Choice, Game, Number, PerPlayer, Text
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
        game.action("gift", "Winners only: give away Tokens of Life, by letter.", maybe, stranger)
        self.lone_gift = Action("gift", "Give away two Tokens of Life, by letter.", neighbour, stranger)
        self.joint_gift = Action("gift", "Name the letter that gets the third Token of Life.", stranger)

        game.action("vote", "Vote for one of the candidates.", Choice("For", letters, help="A letter."))
        if challenge:
            opponent = Choice("Opponent", letters, help="A letter.")
            game.action("challenge", "Name your Death Match opponent.", opponent)
