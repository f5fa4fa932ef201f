"""Opens a host's file, with a clear message for each way in which that fails."""

from pathlib import Path

from sheetsync.errors import Problem


def read_bytes(path: Path, most: int) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(most + 1)
    except OSError as error:
        raise Problem(f"{path} cannot be read: {error.strerror}.") from None
    if len(content) > most:
        raise Problem(f"{path} is larger than the limit of {most:,} bytes.")
    return content


def read_text(path: Path, most: int) -> str:
    try:
        return read_bytes(path, most).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Problem(f"{path} is not UTF-8 text. Save it again as UTF-8 (in Excel, “CSV UTF-8”).") from None
