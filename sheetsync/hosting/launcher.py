"""Writes the file that a host double-clicks to start the worker."""

import shlex
import sys
from pathlib import Path


def write(match: Path, platform: str = sys.platform) -> Path:
    if platform == "win32":
        path = match.with_name(f"Start {match.stem}.cmd")
        python, name = (text.replace("%", "%%") for text in (sys.executable, match.name))
        # The code page comes first, since the paths after it may be in any script.
        lines = ["@chcp 65001 >nul", "@echo off", f'"{python}" -m sheetsync run "%~dp0{name}"', "pause", ""]
        path.write_text("\n".join(lines), encoding="utf-8", newline="\r\n")
        return path
    path = match.with_name(f"Start {match.stem}{'.command' if platform == 'darwin' else '.sh'}")
    command = shlex.join([sys.executable, "-m", "sheetsync", "run", f"./{match.name}"])
    path.write_text(f'#!/bin/sh\ncd "$(dirname "$0")" && exec {command}\n', encoding="utf-8")
    path.chmod(0o700)
    return path
