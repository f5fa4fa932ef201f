"""Reads and checks a match file."""

import re
import tomllib
import unicodedata
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import takewhile
from pathlib import Path
from typing import Annotated, Any, TypeVar
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BeforeValidator, Field, SecretStr, StrictInt, ValidationError

from engines import Name, Rules
from engines.rules import Setup
from engines.words import HOST, PUBLIC, fold, nearest, quoted
from sheetsync import catalog, limits, starter
from sheetsync.catalog import Kit
from sheetsync.errors import Problem
from sheetsync.files import read_text
from sheetsync.schedule import Schedule, phase_kind
from sheetsync.season import ledger
from sheetsync.season.ledger import Ledger, Past

R = TypeVar("R", bound=Rules)

FIXED = {"game", "name", "players", "start", "seed", "garnets", "schedule", "rules", "past"}
"""The keys that are journaled, and cannot change once the match has begun."""


def _player(name: str) -> str:
    name = unicodedata.normalize("NFC", " ".join(name.split()))
    if not 0 < len(name) <= limits.NAME_CHARACTERS or not fold(name):
        raise ValueError(f"{quoted(name)} must have 1 to {limits.NAME_CHARACTERS} characters")
    if re.search("[,，、]", name):
        raise ValueError(f"{quoted(name)} has a comma, which separates names in a list")
    if fold(name) in (HOST, PUBLIC):
        raise ValueError(f"{quoted(name)} is reserved. Choose another name")
    return name


def _different(players: list[str]) -> list[str]:
    folded = [fold(player) for player in players]
    for player in players:
        if folded.count(fold(player)) > 1:
            raise ValueError(f"{quoted(player)} is listed twice, letter case aside")
    return players


def _email(text: str) -> str:
    if not re.fullmatch(r"[^@\s]+@[^@\s]+\.[^@\s]+", text.strip()):
        raise ValueError(f"{quoted(text)} is not an e-mail address")
    return text.strip().lower()


def file_id(text: str) -> str:
    """Hosts paste the whole address as often as the id in it."""
    match = re.search(r"/(?:d|folders)/([\w-]+)", text) or re.fullmatch(r"([\w-]+)", text.strip())
    if not match or match[1] == "e":
        raise ValueError("give the file's id, or the address that your browser shows while you edit it")
    return match[1]


def _moment(value: Any) -> Any:
    if not isinstance(value, datetime) and not (isinstance(value, str) and ":" in value):
        raise ValueError("give a date and a time, such as 2027-01-09T18:00:00Z")
    if not re.match(r"\s*2[01]\d\d-", str(value)):
        raise ValueError("give a date from 2000 to 2199, year first, such as 2027-01-09T18:00:00Z")
    return value


def _webhook(address: SecretStr) -> SecretStr:
    if not re.fullmatch(r"https://(\w+\.)?discord(app)?\.com/api/\S+/\d+/\S+", address.get_secret_value()):
        raise ValueError("that is not a Discord webhook. It starts https://discord.com/api/webhooks/")
    return address


Email = Annotated[str, AfterValidator(_email)]
FileId = Annotated[str, AfterValidator(file_id)]
Webhook = Annotated[SecretStr, AfterValidator(_webhook)]
Players = Annotated[list[Annotated[str, AfterValidator(_player)]], AfterValidator(_different)]


class Google(Rules):
    credentials: str | None = None
    shared_drive: FileId | None = None
    master: FileId | None = None
    public: FileId | None = None
    spoiler: FileId | None = None
    form: FileId | None = None
    players: dict[Name, FileId] = {}
    verified_emails: bool = False


class Discord(Rules):
    public: Webhook | None = None
    host: Webhook | None = None
    players: dict[Name, Webhook] = {}
    pings: dict[Name, Annotated[int, Field(gt=0)]] = {}


class _Roster(Rules):
    players: Annotated[Players, Field(min_length=1)]


class MatchFile(Rules):
    game: str
    name: Annotated[str, Field(max_length=80)] = ""
    players: Players
    start: Annotated[datetime, BeforeValidator(_moment)]
    seed: str | None = Field(None, repr=False)
    hosts: list[Email] = []
    spectators: list[Email] = []
    garnets: dict[Name, Annotated[StrictInt, Field(ge=0, le=1_000_000)]] = {}
    emails: dict[Name, Email] = {}
    schedule: Schedule = Schedule()
    rules: dict[str, Any] = {}
    google: Google = Google()
    discord: Discord = Discord()
    season: str | None = None
    past: list[Past] = []
    """The season's earlier matches, which the ledger fills in."""


@dataclass(frozen=True)
class Settings:
    file: MatchFile
    kit: Kit
    checked_rules: Rules
    folder: Path
    staged: Setup | None = None
    """What a leak test starts its match from, in place of the file's."""

    @property
    def rules(self) -> dict[str, Any]:
        return self.file.rules

    @property
    def players(self) -> tuple[str, ...]:
        return tuple(self.file.players)

    @property
    def name(self) -> str:
        return " ".join(self.file.name.split()) or self.kit.game.title

    @property
    def seed(self) -> str:
        return self.file.seed or ""

    @property
    def start(self) -> float:
        start = self.file.start
        return start.replace(tzinfo=start.tzinfo or ZoneInfo(self.file.schedule.timezone)).timestamp()

    def setup(self, seed: str | None = None) -> Setup:
        return self.staged or Setup(
            self.players, self.checked_rules, self.seed if seed is None else seed, self.file.garnets
        )

    def with_rules(self, rules: dict[str, Any]) -> "Settings":
        return self.changed(rules=rules)

    def changed(self, **keys: Any) -> "Settings":
        return check(self.file.model_dump() | keys, self.folder, self.kit)

    def under(self, fixed: dict[str, Any]) -> "Settings":
        """These settings with another `fixed` part. What they say of anyone who is not in it is dropped."""
        table = self.file.model_dump() | fixed
        google, discord = table["google"], table["discord"]
        for parent, key in ((table, "emails"), (google, "players"), (discord, "players"), (discord, "pings")):
            parent[key] = {name: value for name, value in parent[key].items() if name in fixed["players"]}
        return check(table, self.folder, self.kit if fixed["game"] == self.file.game else None)

    def people(self) -> dict[str, Any]:
        """The keys that may change and that a recovery needs. Webhooks are too secret to back up."""
        wanted: Any = {"hosts": True, "spectators": True, "emails": True}
        return self.file.model_dump(include=wanted | {"google": {"shared_drive", "verified_emails"}})

    def fixed(self) -> dict[str, Any]:
        return self.file.model_dump(mode="json", include=FIXED)


def validated(model: type[R], table: Any, players: list[str], *place: str) -> R:
    """`table` as a `model`, or a `Problem` that names the first wrong key."""
    try:
        return model.model_validate(table, context={"players": players})
    except ValidationError as invalid:
        error = invalid.errors()[0]
    parts = [part for part in (*place, *error["loc"]) if "[" not in str(part)]
    key = "".join(f" (no. {part + 1})" if isinstance(part, int) else f".{part}" for part in parts).lstrip(".")
    cause = error["msg"].removeprefix("Value error, ").replace("Input should", "it should")
    if error["type"] == "missing":
        cause = "this key is missing"
    elif error["type"] == "literal_error":
        valid = re.findall(r"'([^']*)'", cause)
        cause += f'. Did you mean "{nearest(str(error["input"]), valid)}"?' if valid else ""
    raise Problem(f"{key}: {cause}" if key else cause)


def check(table: dict[str, Any], folder: Path, kit: Kit | None = None) -> Settings:
    # The other keys name players, so the players come first.
    players = validated(_Roster, {"players": table["players"]}, []).players if "players" in table else [""]
    file = validated(MatchFile, table, players)
    for key in ("garnets", "emails"):
        if len(getattr(file, key)) < len(table.get(key, {})):
            raise Problem(f"{key}: a player is listed twice, letter case aside")
    kit = kit or catalog.load(file.game, folder)
    fewest, most = kit.game.seats
    if not fewest <= len(players) <= most:
        wanted = f"{fewest} to {most}" if fewest < most else str(most)
        raise Problem(f"players: {kit.game.title} takes {wanted} players, and {len(players)} are listed")
    for phase in file.schedule.phases:
        if kit.game.phases and phase_kind(phase) not in map(phase_kind, kit.game.phases):
            hint = nearest(phase, kit.game.phases)
            raise Problem(f"schedule.phases: there is no phase {quoted(phase)}. Did you mean {hint}?")
    for player, email in file.emails.items():
        if email in (*file.spectators, *file.hosts) or list(file.emails.values()).count(email) > 1:
            raise Problem(f"emails.{player}: that account is listed twice, so it would see others' secrets")
    books = [file.google.master, file.google.public, file.google.spoiler, *file.google.players.values()]
    if any(book and books.count(book) > 1 for book in books):
        raise Problem("google: one workbook is listed for two audiences. Each needs a file of its own")
    return Settings(file, kit, validated(kit.rules, file.rules, players, "rules"), folder)


def read_table(path: Path) -> dict[str, Any]:
    text = read_text(path, limits.MATCH_FILE_BYTES)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        curly = ' Use straight quotes ("), not curly ones.' if re.search("[=,[] *[“”]", text) else ""
        space = " Retype the line if it has a no-break space." if "\xa0" in text else ""
        raise Problem(f"{path} is not valid TOML: {error}.{curly}{space}") from None
    except (RecursionError, ValueError):
        raise Problem(f"{path} is not valid TOML: a value is too long, or nested too deeply.") from None


def read_ledger(path: Path) -> Ledger:
    table = read_table(path)
    try:
        players = validated(_Roster, {"players": table.get("players", [])}, []).players
        season = validated(Ledger, table | {"players": players}, players)
        ledger.items(season.matches)
    except (Problem, ValueError) as problem:
        raise Problem(f"{path}: {problem}") from None
    return season


def _in_season(table: dict[str, Any], path: Path) -> Any:
    """Fills in what the ledger gives. What the match file says itself comes first."""
    book = path.parent / table["season"]
    season = read_ledger(book)
    before = list(
        takewhile(lambda each: (book.parent / (each.file or "")).resolve() != path.resolve(), season.matches)
    )
    carry = ledger.carry(season.players, before)
    players = table.get("players", list(carry.players))
    books = [match.workbooks for match in before]
    inherited = {
        "garnets": {name: each for name, each in ledger.garnets(before).items() if name in players},
        "rules": catalog.load(str(table.get("game")), path.parent).game.inherit(carry),
        "google": {key: id for each in books for key in ("public", "spoiler") if (id := getattr(each, key))}
        | {"players": {name: id for each in books for name, id in each.players.items() if name in players}},
    }
    past = [match.model_dump(exclude={"file", "workbooks"}) for match in before]
    return _merged(inherited, table) | {"players": players, "past": past}


def _merged(base: Any, over: Any) -> Any:
    if isinstance(base, dict) and isinstance(over, dict):
        return base | {key: _merged(base.get(key), value) for key, value in over.items()}
    return over


def read(path: Path) -> Settings:
    table = read_table(path)
    try:
        return check(_in_season(table, path) if isinstance(table.get("season"), str) else table, path.parent)
    except Problem as problem:
        raise Problem(f"{path}: {problem}") from problem


def sample(
    game: str | Kit,
    *,
    players: int | list[str] | None = None,
    rules: dict[str, Any] | None = None,
    seed: str = "sample",
    **keys: Any,
) -> Settings:
    """The starter file's settings, with whatever is given in their place."""
    kit = catalog.load(game) if isinstance(game, str) else game
    names = players if isinstance(players, list) else starter.sample_players(kit, players)
    name = game if isinstance(game, str) else kit.game.id
    table = tomllib.loads(starter.text(kit, name, names, datetime(2026, 3, 2, 18, tzinfo=UTC), "-"))
    table |= {"seed": seed, "rules": table["rules"] if rules is None else rules}
    return check(table | keys, Path(), kit)
