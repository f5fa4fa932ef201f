"""Helps duels say what their secrets are."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from engines import Dice, Fact, Move, Refusal, Sent, Story, Twin
from engines.duels.facts import DuelFact, Paired
from engines.twins import Secret, with_other_move

_TRIES = 20


def facts_of(story: Story, steps: int | None = None) -> list[Fact]:
    return [told.fact for told in story.replay(steps).game.told]


def with_moves(story: Story, moves: Mapping[int, Move]) -> Story:
    """The story with other moves at these places."""
    steps = tuple(
        step._replace(move=moves[place]) if place in moves and isinstance(step, Sent) else step
        for place, step in enumerate(story.steps)
    )
    return replace(story, steps=steps)


def never_shown(vary: Secret, shown: Callable[[Fact], object]) -> Secret:
    """Tries `vary` until a twin turns up that agrees in all the rules show, which `shown` picks from a fact.

    Nobody but its knowers may ever tell that twin from the original.
    """

    def seen(story: Story) -> list[object]:
        return [part for fact in facts_of(story) if (part := shown(fact)) is not None]

    def twin(story: Story, dice: Dice) -> Twin | None:
        original = seen(story)
        for _ in range(_TRIES):
            if (found := vary(story, dice)) is None:
                return None
            try:
                if found.story != story and seen(found.story) == original:
                    return found
            except Refusal:
                continue
        return None

    return twin


def held_back(action: str, until: type[Fact]) -> Secret:
    """A live move stays in its duel until a viewer is told an `until`, about that duel or the stage."""

    def twin(story: Story, dice: Dice) -> Twin | None:
        if not (sent := story.sent(action)):
            return None
        place, step = dice.choice(sent)
        pairings = [fact for fact in facts_of(story, place) if isinstance(fact, Paired)]
        own = next(each for each in reversed(pairings) if step.player in each.duelists)
        other = with_other_move(story, place, dice)
        if other is None or sum(each.stage == own.stage for each in pairings) == 1:
            return None

        def lifts(fact: Fact) -> bool:
            return isinstance(fact, until) and (not isinstance(fact, DuelFact) or fact.duel == own.duel)

        return Twin(other, own.duelists, lifts)

    return twin
