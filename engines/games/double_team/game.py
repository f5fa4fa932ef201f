"""Double Team: twelve masked players on a grid each pick a sign and a colour, and the first to 5 wins."""

from collections import Counter

from engines import (
    Action,
    Ask,
    Choice,
    Dice,
    Game,
    Move,
    Number,
    Options,
    Outcome,
    PerPlayer,
    Phase,
    Refusal,
    Script,
    Text,
    challenge,
    challenge_action,
    vote,
    vote_action,
)
from engines.games.double_team import facts
from engines.games.double_team.board import COLOURS, SIGNS, Symbol, judge, lines_of
from engines.games.double_team.rules import DoubleTeamRules
from engines.games.double_team.secrets import SECRETS
from engines.words import listed

GOAL = 5
IMMUNITY_PRICE = 3
MESSAGE_PRICE = 1
MOST_UNIQUE_GARNETS = 3


class DoubleTeam(Game):
    id = "double-team"
    title = "Double Team"
    designer = "Zero"
    seats = (12, 12)
    phases = ("Round", "Gifts", "Vote", "Challenge", "Ruling")
    secrets = SECRETS
    rules: DoubleTeamRules

    def prepare(self) -> None:
        self._seat_players()
        self.history: dict[str, list[Symbol]] = {player: [] for player in self.players}
        self.unique_garnets: Counter[str] = Counter()
        self.immune: set[str] = set()
        self.round = 0
        self.announce(facts.Settings(self.grid, self.rules.absent_colours == "skip", self.rules.challenge))

        sign = Choice("Sign", SIGNS, also={"0": "O", "×": "X"})
        self.action("play", "Pick this round's symbol.", sign, Choice("Colour", COLOURS, aliases=["Color"]))
        self.action("immunity", "Pay 3 garnets to stay in this round if your line is out.", immediate=True)
        to = Choice("To", self.players)
        self.action("message", "Pay 1 garnet to write to any player.", to, Text("Text", 399), immediate=True)
        amount = Number("Garnets", 1, 9999)
        self.action("transfer", "Give garnets to a player in your row or column.", to, amount, immediate=True)
        guess = PerPlayer(self._letter("Guess"), self.players)
        self.action("guess", "Guess every player's letter, for the Opal.", guess)
        neighbour = self._letter("Neighbour", "In your row or column. Blank if two won.", optional=True)
        neighbour.aliases = ["Neighbor"]
        stranger = self._letter("Stranger", "Outside every winner's row and column.")
        self.action("gift", "Winners only: give away Tokens of Life, by letter.", neighbour, stranger)
        vote_action(self, self.letters).fields[0].help = "A letter."
        if self.rules.challenge:
            challenge_action(self, self.letters).fields[0].help = "A letter."

    def _letter(self, column: str, help: str = "", optional: bool = False) -> Choice:
        also = {"0": "O"} if "O" in self.letters else {}
        return Choice(column, self.letters, also=also, help=help, optional=optional)

    def _seat_players(self) -> None:
        grid, identities = self.rules.grid, self.rules.identities
        if grid is None:
            drawn = self.dice("grid").shuffled(sorted(identities.values()) if identities else "ABCDEFGHIJKL")
            grid = [drawn[start : start + 4] for start in (0, 4, 8)]
        self.grid = grid
        self.lines = lines_of(grid)
        self.letters = sorted(letter for row in grid for letter in row)
        self.letter_of = identities or dict(
            zip(self.players, self.dice("identities").shuffled(self.letters), strict=True)
        )
        self.player_at = {letter: player for player, letter in sorted(self.letter_of.items(), key=_second)}

    def alias(self, player: str) -> str:
        return self.letter_of[player]

    def play(self) -> Script[Outcome]:
        self._tell_identities()
        self.scores = dict.fromkeys(self.players, 0)
        self.show_scores()
        guesses = Ask(
            self.actions["guess"], self.players, owed=False, check=_check_guess, suggest=self._any_guess
        )
        guesses.often = 0.03
        while max(self.scores.values()) < GOAL:
            yield from self._round(guesses)

        winners = [letter for letter, player in self.player_at.items() if self.scores[player] >= GOAL]
        for player, score in self.scores.items():
            self.garnets.award(player, min(3, (max(score, 0) + 1) // 2), "prize")
        self.announce(facts.Tokens(winners, []))
        gifted = yield from self._gifts(winners)
        if gifted:
            self.announce(facts.Tokens(winners, sorted(gifted)))
        safe = self._named(winners + gifted)
        candidate = yield from self._candidate(winners, safe)
        opponent = None
        if candidate and self.rules.challenge:
            opponent = yield from challenge(self, candidate, safe)
        opal = self._settle_opal(guesses)
        self.announce(facts.Unmasked(self.player_at, opal))
        return Outcome(
            self._named(winners),
            tokens=dict.fromkeys(safe, 1),
            scores=dict(self.scores),
            candidate=candidate,
            opponent=opponent,
            prizes={opal: "Opal"} if opal else {},
            more={"opal": opal},
        )

    def _named(self, letters: list[str]) -> list[str]:
        return [self.player_at[letter] for letter in letters]

    def _tell_identities(self) -> None:
        self.neighbours: dict[str, list[str]] = {}
        for player in self.players:
            letter = self.letter_of[player]
            row, column = (
                sorted((self.player_at[other] for other in line if other != letter), key=str.casefold)
                for line in self.lines.values()
                if letter in line
            )
            self.neighbours[player] = sorted(row + column, key=str.casefold)
            self.tell(facts.Identity(player, letter, row, column), player)

    def _round(self, guesses: Ask) -> Script[None]:
        self.round += 1
        self.immune.clear()
        actions, everyone = self.actions, self.players
        plays = Ask(
            actions["play"],
            everyone,
            options=self._legal_symbols,
            why={"Sign": "No sign may come three rounds in a row.", "Colour": "No colour may come twice."},
        )
        yield Phase(
            f"Round {self.round}",
            plays,
            Ask(actions["immunity"], everyone, check=self._check_immunity, do=self._immunity, often=0.05),
            Ask(actions["message"], everyone, check=self._check_message, do=self._message, often=0.1),
            Ask(
                actions["transfer"],
                everyone,
                options=lambda player: {
                    "To": self.neighbours[player],
                    "Garnets": range(1, self.garnets[player] + 1),
                },
                why={"To": "Garnets go only to your row or column.", "Garnets": "You have too few."},
                do=self._transfer,
                often=0.05,
            ),
            guesses,
        )
        symbols = {player: Symbol(move["Sign"], move["Colour"]) for player, move in plays.moves.items()}
        board = {letter: symbols[player] for letter, player in self.player_at.items()}
        verdict = judge(self.lines, board, self.immune, self.rules.absent_colours == "skip")
        for player in self._named(list(verdict.scorers)):
            self.scores[player] += 1
        self.announce(facts.Round(self.round, board, verdict))
        self.show_scores()

        uses = Counter(symbols.values())
        for player, symbol in symbols.items():
            self.history[player].append(symbol)
            earns = uses[symbol] == 1 and player not in plays.missed
            if earns and self.unique_garnets[player] < MOST_UNIQUE_GARNETS:
                self.unique_garnets[player] += 1
                self.garnets.award(player, 1, "a unique symbol")

    def _legal_symbols(self, player: str) -> Options:
        recent = self.history[player][-2:]
        twice = recent[0].sign if len(recent) == 2 and recent[0].sign == recent[1].sign else None
        last = recent[-1].colour if recent else None
        return {
            "Sign": [sign for sign in SIGNS if sign != twice],
            "Colour": [colour for colour in COLOURS if colour != last],
        }

    def _check_immunity(self, player: str, move: Move) -> None:
        if self.letter_of[player] in self.immune:
            raise Refusal("You already have immunity for this round.")
        self.garnets.require(player, IMMUNITY_PRICE)

    def _immunity(self, player: str, move: Move) -> None:
        self.garnets.pay(player, IMMUNITY_PRICE, "immunity")
        self.immune.add(self.letter_of[player])
        self.tell(facts.Immune(player, self.round), player)

    def _check_message(self, player: str, move: Move) -> None:
        if move["To"] == player:
            raise Refusal("You cannot write to yourself. Choose another player.")
        self.garnets.require(player, MESSAGE_PRICE)

    def _message(self, player: str, move: Move) -> None:
        self.garnets.pay(player, MESSAGE_PRICE, f"a message to {move['To']}")
        self.tell(facts.Message(player, move["Text"]), move["To"])

    def _transfer(self, player: str, move: Move) -> None:
        self.garnets.pay(player, move["Garnets"], f"a transfer to {move['To']}")
        self.garnets.award(move["To"], move["Garnets"], f"a transfer from {player}")

    def _any_guess(self, player: str, dice: Dice) -> Move:
        return {"Guess": dict(zip(self.players, dice.shuffled(self.letters), strict=True))}

    def _gifts(self, winners: list[str]) -> Script[list[str]]:
        if len(winners) > 2:
            return []
        lined = {letter for line in self.lines.values() if set(line) & set(winners) for letter in line}
        strangers = [letter for letter in self.letters if letter not in lined]
        neighbour, stranger = self.actions["gift"].fields
        if len(winners) == 2:
            question = "Who gets the third Token of Life?"
            gift = Action("gift", "Name the letter that gets the third Token of Life.", stranger)
            return [(yield from vote(self, question, self._named(winners), strangers, gift, "Gifts"))]
        required = self._letter("Neighbour")
        required.aliases = neighbour.aliases
        ask = Ask(
            Action("gift", "Give away two Tokens of Life, by letter.", required, stranger),
            self._named(winners),
            options=lambda _: {"Neighbour": sorted(lined - set(winners)), "Stranger": strangers},
            why={"Neighbour": "It must share your row or column.", "Stranger": "It must share neither."},
        )
        yield Phase("Gifts", ask)
        (move,) = ask.moves.values()
        return [move["Neighbour"], move["Stranger"]]

    def _candidate(self, winners: list[str], safe: list[str]) -> Script[str | None]:
        scores = {letter: self.scores[name] for letter, name in self.player_at.items() if name not in safe}
        if not scores:
            return None
        lowest = [letter for letter, score in scores.items() if score == min(scores.values())]
        letter = yield from vote(self, "Who is the Elimination Candidate?", self._named(winners), lowest)
        self.announce(facts.Candidate(letter))
        return self.player_at[letter]

    def _settle_opal(self, guesses: Ask) -> str | None:
        """Left until the unmasking, since a garnet for a right guess would tell its sender every letter."""
        right = [player for player, move in guesses.moves.items() if move["Guess"] == self.letter_of]
        if len(right) == 1:
            return right[0]
        for player in right:
            self.garnets.award(player, 1, "a right guess")
        return None


def _second(pair: tuple[str, str]) -> str:
    return pair[1]


def _check_guess(player: str, move: Move) -> None:
    if twice := [letter for letter, uses in Counter(move["Guess"].values()).items() if uses > 1]:
        raise Refusal(f"Guess uses {listed(twice)} more than once. Give each player a different letter.")
