"""Quattro Poker's tabs."""

from collections.abc import Mapping, Sequence

from engines import Action, View
from engines.games.quattro_poker import facts
from engines.games.quattro_poker.cards import COLOURS, Cards, in_order, knocked_out_by, shown, without
from engines.games.quattro_poker.ranking import rank
from engines.words import counted, listed
from sheet_templates import Cell, Layout, Links, Sheet, Tab


class QuattroPokerLayout(Layout):
    def board(self, view: View) -> list[Tab]:
        return [_board(view), _cards(view)]

    def secrets(self, view: View, sheet: Sheet, links: Links) -> None:
        hand = view.last(facts.Hand)
        _write_hand(view, sheet, hand)
        if hand and (trade := _action(view, "trade")):
            _write_offers(view, sheet, links, trade, hand)
        _write_swaps(view, sheet, links)
        if view.viewer in _duelists(view):
            _write_duel(view, sheet)
        elif placed := view.last(facts.Placed):
            prize = view.last(facts.Prize)
            won = prize.item if prize else "You win one. Rank the four prizes."
            sheet.pair("Prize", Cell(won, "good") if placed.wins_prize else "None")

    def unmasked(self, view: View) -> list[Tab]:
        return [_hands(view), _trades(view)]

    def rules(self, view: View) -> Mapping[str, Sequence[str]]:
        return _rules(_settings(view))


def _settings(view: View) -> facts.Settings:
    return next(told.fact for told in view.told if isinstance(told.fact, facts.Settings))


def _duelists(view: View) -> tuple[str, str]:
    settings = _settings(view)
    return settings.opponent, settings.candidate


def _action(view: View, name: str) -> Action | None:
    return next((task.action for task in view.tasks if task.action.name == name), None)


def _rank(view: View, cards: Cards) -> str:
    return str(rank(cards, _settings(view).hand_order))


def _held(view: View) -> dict[str, Cards]:
    """The latest of each hand that this viewer is dealt into: their own, or for the host all."""
    latest = (told.fact for told in view.told)
    return {fact.player: fact.cards for fact in latest if isinstance(fact, facts.Dealt | facts.Hand)}


def _open_offers(view: View) -> list[facts.Offer]:
    offers: dict[tuple[str, str], facts.Offer] = {}
    for told in view.told:
        match told.fact:
            case facts.Offer(sender=sender, to=to) as offer:
                offers[sender, to] = offer
            case facts.Withdrawn(sender=sender, to=to):
                offers.pop((sender, to), None)
            case facts.Traded(how="trade", giver=giver, taker=taker):
                offers.pop((giver, taker), None)
                offers.pop((taker, giver), None)
            case facts.DayEnded():
                offers.clear()
    return [offers[pair] for pair in sorted(offers)]


# A player's first tab


def _write_hand(view: View, sheet: Sheet, hand: facts.Hand | None) -> None:
    sheet.heading("Your hand")
    cards = _held(view).get(view.viewer)
    if cards is None:
        sheet.text("Your 4 cards come when the pregame closes.", "muted")
        return
    sheet.pair("Cards", shown(cards), "label")
    sheet.pair("Rank now", _rank(view, cards))
    if hand is None or view.last(facts.Showdown):
        return
    if hand.locked:
        sheet.pair("Locked today", shown(hand.locked))
    if hand.trades_left is not None:
        sheet.pair("Trades left", f"{hand.trades_left} today")
    if hand.frozen:
        sheet.text("⚠ You sent no list, so your hand is frozen until the swap or the deadline.", "alert")
    if (extra := len(cards) - hand.began_with) > 0:
        sheet.text(
            f"⚠ Your hand has grown. The day's end discards {counted(extra, 'card')} at random.", "alert"
        )
    elif extra < 0:
        sheet.text(
            f"⚠ You began today with {hand.began_with} cards. End it with fewer, and that is final.", "alert"
        )


def _write_offers(view: View, sheet: Sheet, links: Links, trade: Action, hand: facts.Hand) -> None:
    offers = _open_offers(view)
    if offers:
        sheet.heading("Open offers")
    for offer in offers:
        mine = offer.sender == view.viewer
        other, give, take = (
            (offer.to, offer.give, offer.take) if mine else (offer.sender, offer.take, offer.give)
        )
        sheet.text(f"Your offer to {other}" if mine else f"From {other}", "header")
        sheet.pair("You give", shown(give))
        sheet.pair("You get", shown(take))
        if obstacle := _obstacle(hand, give, take):
            sheet.text(f"✗ It cannot happen as things stand: {obstacle}.", "muted")
        else:
            sheet.pair("Rank after", _rank(view, in_order((*without(hand.cards, give), *take))))
            if warning := _uneven(hand, len(take) - len(give)):
                sheet.text(f"⚠ Uneven: {warning}.", "alert")
        if mine:
            sheet.link(f"Withdraw your offer to {other}", links.to(trade, {"With": other}))
        else:
            accept = {"With": other, "Give": give, "Take": take, "Offer": offer.id}
            sheet.link(f"Accept: give {shown(give)}, get {shown(take)}", links.to(trade, accept))


def _obstacle(hand: facts.Hand, give: Cards, take: Cards) -> str | None:
    """What the viewer's own side has against a trade. The other side is not theirs to know."""
    if missing := without(give, hand.cards):
        return f"you do not hold {listed(missing, 'or')}"
    if locked := [card for card in give if card in hand.locked]:
        return f"{listed(locked)} {'is' if len(locked) == 1 else 'are'} locked today"
    if held := [card for card in take if card in hand.cards]:
        return f"you hold {listed(held)} yourself"
    if hand.frozen:
        return "your hand is frozen"
    return "you have no trades left today" if hand.trades_left == 0 else None


def _uneven(hand: facts.Hand, gain: int) -> str | None:
    size = len(hand.cards) + gain
    after = f"you would hold {size}, having begun the day with {hand.began_with}"
    if gain and size > hand.began_with:
        return f"{after}. The day's end would discard {counted(size - hand.began_with, 'card')} at random"
    if gain and size < hand.began_with:
        return f"{after}. Unless you make that up today, your hand stays short for good"
    return None


def _write_swaps(view: View, sheet: Sheet, links: Links) -> None:
    for task in view.tasks:
        if task.action.name == "swap" and task.standing is None:
            seen = {fact.partner: fact.cards for fact in view.all(facts.Seen)}
            sheet.heading("You may swap")
            for partner in task.options["With"]:
                sheet.pair(f"{partner} holds", shown(seen[partner]))
                sheet.link(f"Swap with {partner}", links.to(task.action, {"With": partner}))


def _write_duel(view: View, sheet: Sheet) -> None:
    sheet.heading("Your duel")
    settings, missed = _settings(view), view.last(facts.Missed)
    misses = missed.misses if missed else 0
    warning = ". One more eliminates you." if misses == 1 and not view.last(facts.Showdown) else ""
    sheet.pair("Misses", f"{misses} of 2{warning}", "alert" if misses else "plain")
    if _action(view, "mulligan"):
        taken = view.last(facts.Mulligan)
        left = taken.left if taken else 2 if view.viewer == settings.opponent else 1
        sheet.pair("Mulligans left", str(left) if left else "0. Your new cards come at the close.")
    if (cards := _held(view).get(view.viewer)) and not view.last(facts.Showdown):
        sheet.pair("You would knock out", shown(in_order(knocked_out_by(cards))))


# Everyone's tabs


def _board(view: View) -> Tab:
    settings, duelists = _settings(view), _duelists(view)
    sheet = Sheet("Board", (92, 140, 140), header=("Duelists", *duelists))
    sheet.row(Cell("Role", "label"), "Death Match opponent", "Elimination Candidate")
    if settings.onyx:
        sheet.row(Cell("Onyx", "label"), *("Yes" if each == settings.onyx else "No" for each in duelists))
    if showdown := view.last(facts.Showdown):
        sheet.heading("Showdown")
        revealed, kept = ([hands[each] for each in duelists] for hands in (showdown.revealed, showdown.kept))
        sheet.row(Cell("Revealed", "label"), *map(shown, revealed))
        sheet.row(Cell("Lost", "label"), *map(shown, map(without, revealed, kept)))
        sheet.row(Cell("Kept", "label"), *map(shown, kept))
        sheet.row(Cell("Best four", "label"), *(_rank(view, cards) for cards in kept))
        if duel := view.last(facts.Duel):
            fates = {duel.winner: Cell("✓ Wins", "good"), duel.loser: Cell("✗ Eliminated", "out")}
            sheet.row(Cell("Result", "label"), *(fates[each] for each in duelists))
            sheet.text(duel.news(), "muted")

    sheet.heading("Partners")
    days = view.all(facts.Partners)
    for day in days:
        today = day is days[-1] and len(view.all(facts.DayEnded)) < day.day
        names = (Cell(listed(day.of[each]), "good" if today else "plain") for each in duelists)
        sheet.row(Cell(f"Day {day.day}{' (now)' if today else ''}", "label"), *names)
    met = [{*duelists, *(name for day in days for name in day.of[each])} for each in duelists]
    unmet = [", ".join(name for name in view.players if name not in names) for names in met]
    if any(unmet):
        sheet.row("Not yet met", *unmet, style="muted")
    return sheet.tab()


def _cards(view: View) -> Tab:
    """The whole deck at a glance: what is discarded and, for a player, what is theirs."""
    sheet = Sheet("Cards", (74,) * 5, banner="The deck and the discard pile")
    ends, showdown = view.all(facts.DayEnded), view.last(facts.Showdown)
    pile = {card for end in ends for card in end.discarded}.union(showdown.knocked_out if showdown else ())
    own = _held(view).get(view.viewer, ())
    sheet.row(*(Cell(name, "muted", centre=True) for name in COLOURS.values()))
    for value in range(10, 0, -1):
        cards = (f"{colour}{value}" for colour in COLOURS)
        sheet.row(*(_card(card, card in pile, card in own) for card in cards))
    sheet.text("✗ is discarded. ★ is in your hand." if own else "✗ is discarded.", "muted")
    sheet.heading("Discard pile")
    sheet.pair("All", shown(in_order(pile)))
    for end in ends:
        if end.discarded:
            sheet.pair(f"Day {end.day}", shown(end.discarded))
    if showdown:
        sheet.pair("Knocked out", shown(showdown.knocked_out))
    return sheet.tab()


def _card(card: str, discarded: bool, own: bool) -> Cell:
    if discarded:
        return Cell(f"✗ {card}", "out", centre=True)
    return Cell(f"★ {card}", "good", centre=True) if own else Cell(card, centre=True)


# The host's tabs


def _hands(view: View) -> Tab:
    sheet = Sheet("Hands", (62, 110, 115, 85), header=("Player", "Cards", "Rank", "Notes"))
    held, ranking = _held(view), view.last(facts.Ranking)
    hands = {hand.player: hand for hand in view.all(facts.Hand)}
    misses = {missed.player: missed.misses for missed in view.all(facts.Missed)}
    prizes = {prize.player: prize.item for prize in view.all(facts.Prize)}
    for player in dict.fromkeys((*_duelists(view), *(ranking.players if ranking else view.players))):
        hand = hands.get(player)
        notes = (
            player in _duelists(view) and f"Misses: {misses.get(player, 0)}",
            ranking and player in ranking.players and f"Place {ranking.players.index(player) + 1}",
            prizes.get(player),
            hand and hand.locked and f"Locked: {shown(hand.locked)}",
            hand and hand.frozen and "Frozen",
        )
        cards = (shown(held[player]), _rank(view, held[player])) if player in held else ("Not dealt yet", "")
        sheet.row(Cell(player, "label"), *cards, "\n".join(str(note) for note in notes if note))
    return sheet.tab()


def _trades(view: View) -> Tab:
    sheet = Sheet("Trades", (72, 300), banner="Open offers, then trades from the latest back")
    for offer in _open_offers(view):
        sheet.row("Open", offer.news(), style="muted")
    for told in reversed(view.told):
        if isinstance(told.fact, facts.Traded):
            sheet.row(told.phase, told.fact.news())
        elif isinstance(told.fact, facts.Discarded):
            sheet.row(told.phase, f"{told.fact.player} discarded {shown(told.fact.cards)}.")
    return sheet.tab()


# The Rules tab


def _rules(settings: facts.Settings) -> Mapping[str, Sequence[str]]:
    opponent, candidate = settings.opponent, settings.candidate
    return {
        "The duel": [
            f"{opponent} and {candidate} are the duelists: the worse hand after five days is "
            "eliminated. The other nine play for four prizes. They may talk among themselves, but to a "
            "duelist only from the day they are that duelist's partner.",
            f"The 50 cards run from 1 to 10 in five colours, A to E: {listed(COLOURS.values())}. A duelist "
            "starts with 7 and everyone else with 4.",
            "The pregame and the five days never close early.",
        ],
        "Pregame": _pregame_rules(settings),
        "Partners": [
            "Each duelist meets two new partners a day, and the last one on day 5.",
            f"The day before, {opponent} names 2. {candidate} names 4 (3 for day 4) and is given the "
            f"first pair that avoids {opponent}'s two and cannot leave both needing one player on one day.",
        ],
        "Trading": [
            "A trade is an offer until the other player sends its mirror. Cards move at that moment, "
            "provided each side can deliver. Even a gift must be accepted.",
            "A new offer to a player replaces your last, one with no cards withdraws it, and all lapse when "
            "the day ends. A duelist trades only with their partners so far.",
            "A duelist cannot pass a card on during the day it arrives: it is locked.",
            "If you end a day with more cards than you began it with, the excess is discarded at random.",
            *_limit_rules(settings),
        ],
        "Forced trades": [
            "If no card has passed between a duelist and one of that day's partners, the close forces a "
            "trade, after the discards. The duelist's list of 1 to 4 cards goes for the partner's worst.",
            "The partner lists their hand from worst to best. A card that has gone or is locked is skipped. "
            "Whatever the partner left out comes last, lowest value first.",
            "A partner who sends no list shows their hand to the duelist, who gets one card-for-card swap "
            "with it the next day. Until that swap or that day's close, the partner cannot trade.",
            "If the duelist has no listed card to give, the partner's whole hand goes for drawn cards. If "
            "either has no card that can move, nothing happens.",
        ],
        "Misses": [
            "A duelist who names no partners, or whose cards had to be drawn for a forced trade, has a miss: "
            "one a deadline at most. The second eliminates them, and the showdown is held at once.",
        ],
        "Showdown": [
            "Each duelist's cards knock out the cards one above and one below in the same colour, from every "
            "hand but that duelist's own. Here 1 and 10 are neighbours.",
            f"Only your best four cards count. House rule, best first: {listed(settings.hand_order)}.",
            "Within a kind, compare larger groups first, then high to low. Colours are equal, and straights "
            "do not wrap. A straight or flush needs four cards, and any card beats a missing one.",
            "The four best non-duelists each rank the prizes: a Xyno, and three pieces of a Token of "
            "Immortality. The best hand is served first, and a draw breaks ties. Who won what stays secret.",
        ],
    }


def _pregame_rules(settings: facts.Settings) -> list[str]:
    if settings.fixed_deal:
        return ["The host has fixed the deal, so there are no mulligans and no Onyx."]
    mulligans = (
        f"A mulligan changes a whole hand for 7 cards that neither duelist has held. {settings.opponent} may "
        f"take two and {settings.candidate} one. The last of each is dealt when the pregame closes."
    )
    onyx = (
        f"{settings.onyx} holds the Onyx and may name a card. After the mulligans it takes the place of a "
        "drawn one. If the other duelist had it, they draw another."
    )
    return [mulligans, *([onyx] if settings.onyx else []), "The cards that are left go to the other nine."]


def _limit_rules(settings: facts.Settings) -> list[str]:
    duelists, others = (
        "any number of trades" if limit is None else counted(limit, "trade")
        for limit in (settings.duelist_trade_limit, settings.trade_limit)
    )
    limits = f"House rule: each day a duelist may make {duelists}, and anyone else {others}."
    costs = (
        "A forced trade uses one of the partner's trades, and a swap two. A partner with none left still "
        "makes the forced trade, then discards a card at random."
    )
    return [limits] if settings.trade_limit is None else [limits, costs]
