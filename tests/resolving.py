"""Runs `sheetsync resolve` in this process, on the sample matches or on changed copies of them."""

import csv
import io
import json
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from unittest.mock import patch

import pytest

from sheetsync.cli import main

CASES = Path(__file__).parent / "fixtures" / "cases"
LATER = "2027-01-01T00:00:00Z"


def run(*arguments):
    """The exit code, standard output and standard error."""
    out, err = io.StringIO(), io.StringIO()
    argv = ["sheetsync", "resolve", *map(str, arguments)]
    with (
        patch.object(sys, "argv", argv),
        redirect_stdout(out),
        redirect_stderr(err),
        pytest.raises(SystemExit) as end,
    ):
        main()
    return end.value.code or 0, out.getvalue(), err.getvalue()


def report(match, responses, *flags, at=LATER):
    code, out, err = run(match, responses, "--json", "--at", at, *flags)
    assert code == 0, err
    return json.loads(out)


def refusal(*arguments):
    """The one line that a bad file or argument gets."""
    code, out, err = run(*arguments)
    assert (code, out, err.count("\n")) == (2, "", 1), err
    return err


def case(game):
    return CASES / game / "match.toml", CASES / game / "responses.csv"


def rows_of(game):
    return list(csv.reader(case(game)[1].read_text("utf-8").splitlines()))


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()
