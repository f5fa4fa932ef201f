"""Double Team's secrets, for the leak test."""

from dataclasses import replace

from engines import Dice, Ended, Sent, Story, Twin, hidden_move, hidden_use
from engines.games.double_team.facts import Identity, Round, Settings, Unmasked


def _identities(story: Story, dice: Dice) -> Twin:
    """Two players change seats, and take each other's garnets and moves, so the board stays the same."""
    identities = story.facts(Identity, 0)
    pair = dice.sample(story.setup.players, 2)
    swap = {player: player for player in story.setup.players} | {pair[0]: pair[1], pair[1]: pair[0]}
    knowers = {*pair}.union(*(each.row + each.column for each in identities if each.player in pair))

    steps = list(story.steps)
    for place, step in enumerate(steps):
        if isinstance(step, Sent):
            move = dict(step.move)
            if "To" in move:
                if step.player in pair or move["To"] in pair:
                    knowers |= {step.player, move["To"]}
                move["To"] = swap[move["To"]]
            steps[place] = step._replace(player=swap.get(step.player, step.player), move=move)

    seating = {
        "grid": story.facts(Settings, 0)[0].grid,
        "identities": {swap[each.player]: each.letter for each in identities},
    }
    garnets = {swap[player]: balance for player, balance in story.setup.garnets.items()}
    setup = replace(story.setup, rules=story.setup.rules.model_copy(update=seating), garnets=garnets)
    return Twin(Story(story.game, setup, tuple(steps)), knowers, Unmasked)


def _message(story: Story, dice: Dice) -> Twin | None:
    if not (sent := story.sent("message")):
        return None
    place, step = dice.choice(sent)
    other = story.with_moves({place: step.move | {"Text": "Other words"}})
    return Twin(other, [step.player, step.move["To"]])


SECRETS = {
    "who is behind each letter": _identities,
    "a message's text": _message,
    "immunity, until the board is shown": hidden_use("immunity", until=Round),
    "a guess": hidden_move("guess", until=Ended),
}
