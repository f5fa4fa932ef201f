from sheetsync.testing import Match as Driver

__all__ = ["Driver"]
