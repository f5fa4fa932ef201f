"""Supreme Matrix Showdown: two duelists bet chips on the alignment that each player chose in secret."""

from engines.duels import DuelGame
from engines.games.matrix_showdown.referee import MatrixReferee
from engines.games.matrix_showdown.rules import MatrixRules
from engines.games.matrix_showdown.secrets import SECRETS


class MatrixShowdown(DuelGame):
    id = MatrixReferee.id
    title = MatrixReferee.title
    designer = "elara"
    phases = ("Decisions",)
    secrets = SECRETS
    refereed_by = MatrixReferee
    rules: MatrixRules
