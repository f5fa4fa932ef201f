import gc

import pytest

from tests.world import World


def pytest_addoption(parser):
    parser.addoption(
        "--exhaustive", action="store_true", help="Kill the worker at every point of every game."
    )
    parser.addoption(
        "--rewrite", action="store_true", help="Write the transcripts afresh, and any missing journal."
    )


def pytest_collection_finish():
    # Requests make many short-lived objects, and each collection would walk through all that is imported.
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture
def world(tmp_path):
    with World(tmp_path) as world:
        yield world
