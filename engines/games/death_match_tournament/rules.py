"""The tournament's `[rules]`."""

from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, ValidationInfo

from engines import Name, Rules
from engines.duels import Everyone, Referee
from engines.duels.rules import each_player_once
from engines.games.death_match_tournament.bracket import GROUP_SIZE, GROUPS
from engines.games.human_blotto.referee import BlottoReferee
from engines.games.matrix_showdown.referee import MatrixReferee
from engines.games.matrix_showdown.rules import MatrixSettings
from engines.games.out_of_your_element.referee import ElementReferee
from engines.words import fold, listed, quoted

REFEREES: dict[str, type[Referee]] = {
    each.id: each for each in (MatrixReferee, ElementReferee, BlottoReferee)
}


def _duel(name: str) -> str:
    if fold(name) not in REFEREES:
        raise ValueError(f"{quoted(name)} is not a duel. Choose {listed(REFEREES, 'or')}")
    return fold(name)


DuelId = Annotated[str, AfterValidator(_duel)]


class Games(Rules):
    openers: DuelId = MatrixReferee.id
    finals: DuelId = ElementReferee.id
    tiebreak: DuelId = BlottoReferee.id


def _by_stage(games: Any) -> Any:
    if isinstance(games, list):
        if len(games) != len(Games.model_fields):
            raise ValueError("as a list it needs three duels: for the openers, the finals and the tiebreak")
        return dict(zip(Games.model_fields, games, strict=True))
    return {fold(stage): duel for stage, duel in games.items()} if isinstance(games, dict) else games


def _two_groups(groups: list[list[str]], info: ValidationInfo) -> list[list[str]]:
    if [len(seeds) for seeds in groups] != [GROUP_SIZE] * len(GROUPS):
        raise ValueError("it needs two lists of four players, each by seed")
    each_player_once([player for seeds in groups for player in seeds], info)
    return groups


class TournamentRules(MatrixSettings):
    groups: Annotated[list[list[Name]], AfterValidator(_two_groups)] | None = None
    priority: Everyone | None = None
    match_winner: Name | None = None
    duel_winner: Name | None = None
    games: Annotated[Games, BeforeValidator(_by_stage)] = Games()
    challenge: bool = False
