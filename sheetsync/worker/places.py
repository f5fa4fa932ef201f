"""Which workbooks a match needs and who may open each; makes those that are lacking."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from engines.words import HOST, PUBLIC
from sheetsync.backends import BackendError, Wanted
from sheetsync.errors import Problem
from sheetsync.files import pasteable
from sheetsync.replay import State
from sheetsync.workbooks import SPOILER

if TYPE_CHECKING:
    from sheetsync.worker.hosted import Hosted


def label(viewer: str) -> str:
    return {HOST: "the master", PUBLIC: "the public workbook", SPOILER: "the spoiler workbook"}.get(
        viewer, f"{viewer}'s workbook"
    )


def wanted(state: State, viewer: str) -> Wanted:
    file = state.settings.file
    hosts, name = tuple(file.hosts), state.settings.name
    # A workbook that takes another's place has a tag of its own.
    tag = state.tag(f"{viewer}/{state.places[viewer].id if viewer in state.places else ''}")
    if viewer == HOST:
        return Wanted(tag, f"{name} · Master", writers=hosts, hosts=hosts)
    if viewer == PUBLIC:
        return Wanted(tag, name, by_link=True, hosts=hosts)
    if viewer == SPOILER:
        return Wanted(tag, f"{name} · Spoilers", tuple(file.spectators), hosts=hosts)
    email = state.email(viewer)
    return Wanted(tag, f"{name} · {viewer}", (email,) if email else (), by_link=not email, hosts=hosts)


def given(state: State, viewer: str) -> str | None:
    """The workbook that the match file names for a viewer, unless this match has used it before."""
    google = state.settings.file.google
    book = ({HOST: google.master, PUBLIC: google.public, SPOILER: google.spoiler} | google.players).get(
        viewer
    )
    return None if book in state.used_books else book


def made_once(match: "Hosted", tag: str, make: Callable[[float | None], str]) -> str:
    """Journals the try first, so that after a crash `make` knows to look before it makes another."""
    tried_at = match.state.made.get(f"tried/{tag}")
    match.note(f"tried/{tag}", match.backend.now())
    return make(tried_at)


def provide(match: "Hosted", viewer: str, share_given: bool = False) -> None:
    """Gives a viewer a workbook. The one that it replaces is closed to everyone first."""
    state, backend = match.state, match.backend
    wish, book = wanted(state, viewer), given(state, viewer)
    if old := state.places.get(viewer):
        try:
            backend.share(old.id, Wanted(wish.tag, wish.title, hosts=wish.hosts))
        except BackendError as error:
            if error.status != 404:
                raise
    if book is None or share_given or old:
        folder = state.made.get("folder")
        book = book or made_once(match, wish.tag, lambda tried_at: backend.make(wish, folder, tried_at))
        backend.share(book, wish)
    match.record(kind="place", viewer=viewer, id=book, url=backend.url(book), issue=state.issue(viewer))


def none_yet(match: Path | None) -> Problem:
    return Problem(f"{match} has no workbooks yet. Run: sheetsync setup {pasteable(match)}")
