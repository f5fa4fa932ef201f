"""Opens matches on Google and hands them to the worker."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from sheetsync import matchfile
from sheetsync.backends.google import credentials
from sheetsync.backends.google.backend import GoogleBackend
from sheetsync.clock import Clock
from sheetsync.discord import Courier
from sheetsync.errors import Problem
from sheetsync.journal import path_beside
from sheetsync.worker import places
from sheetsync.worker.hosted import Hosted, log
from sheetsync.worker.worker import Worker


@contextmanager
def opened(paths: Sequence[Path], clock: Clock) -> Iterator[Worker]:
    """A match that cannot be opened is reported and left out, so that it does not stop the others."""
    backends: dict[Path, GoogleBackend] = {}
    matches, problems = [], []
    with ExitStack() as stack:
        for path in dict.fromkeys(paths):
            try:
                settings = matchfile.read(path)
                if not path_beside(path).exists() and not settings.file.google.master:
                    raise places.none_yet(path)
                key = credentials.path_for(settings)
                backends[key] = backends.get(key) or GoogleBackend(key, clock)
                matches.append(stack.enter_context(closing(Hosted.open(path, settings, backends[key]))))
            except Problem as problem:
                problems.append(problem)
                if len(paths) > 1:
                    log.error("%s", problem)
        if matches:
            courier = Courier(clock)
            stack.callback(courier.close, 10)
            yield Worker(matches, clock, courier)
    if problems:
        raise problems[0]
