"""Human Blotto: two duelists split 100 troops over battlefields, each with a player's secret residue."""

from engines.duels import DuelGame
from engines.games.human_blotto.referee import BlottoReferee
from engines.games.human_blotto.secrets import SECRETS


class HumanBlotto(DuelGame):
    id = BlottoReferee.id
    title = BlottoReferee.title
    designer = "elara"
    phases = ("Decisions", "Allocation")
    secrets = SECRETS
    refereed_by = BlottoReferee
