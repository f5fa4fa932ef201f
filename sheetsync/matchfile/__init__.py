"""The match file."""

from sheetsync.matchfile.reading import read, read_ledger, read_table
from sheetsync.matchfile.samples import sample
from sheetsync.matchfile.schema import file_id
from sheetsync.matchfile.settings import Settings, check

__all__ = ["Settings", "check", "file_id", "read", "read_ledger", "read_table", "sample"]
