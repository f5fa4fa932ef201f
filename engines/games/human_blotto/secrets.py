"""Human Blotto's secrets, for the leak test."""

from engines import hidden_move
from engines.games.human_blotto.facts import Residues

SECRETS = {
    "a residue, until every allocation is in": hidden_move("residue", until=Residues),
    "an allocation, until every one is in": hidden_move("allocate", until=Residues),
}
