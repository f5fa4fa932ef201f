"""Likely moves for the bots. Cards drawn blindly would almost never make a trade."""

from collections.abc import Mapping, Sequence

from engines import Dice, Move
from engines.games.quattro_poker.cards import in_order
from engines.games.quattro_poker.holdings import Holdings
from engines.games.quattro_poker.market import Market

# A few lists are forgotten, so that swaps and misses turn up in bots' matches too.
_DUELIST_FORGETS = 0.03
_PARTNER_FORGETS = 0.1


def trade(market: Market, today: Mapping[str, Sequence[str]], player: str, dice: Dice) -> Move | None:
    """Mostly accepts an offer. Otherwise makes one, for cards that talk would have told it of."""
    for offer in market.offers.values():
        if offer.to == player and not market.obstacle(player, offer.take) and dice.chance(0.8):
            return {"With": offer.sender, "Give": offer.take, "Take": offer.give, "Offer": offer.id}
    if market.obstacle(player, ()):
        return None
    # Bots move once a day, in this order, so only a later one can answer.
    turns = list(market.reach)
    other = dice.choice(today.get(player) or turns[turns.index(player) + 1 :] or market.reach[player])
    mine, theirs = market.holdings.unlocked(player), market.holdings.unlocked(other)
    count = 1 + dice.below(2)
    give = dice.sample(mine, min(count, len(mine)))
    take = dice.sample(theirs, min(count - dice.chance(0.1), len(theirs)))
    return {"With": other, "Give": in_order(give), "Take": in_order(take), "Offer": None}


def card_list(holdings: Holdings, other: str, player: str, dice: Dice) -> Move | None:
    """`player`'s list for a forced trade with `other`."""
    cards, duelist = holdings.unlocked(player), player in holdings.duelists
    if not cards or dice.chance(_DUELIST_FORGETS if duelist else _PARTNER_FORGETS):
        return None
    if duelist:
        return {"With": other, "Cards": tuple(dice.sample(cards, min(2 + dice.below(3), len(cards))))}
    return {"Cards": tuple(dice.shuffled(cards))}
