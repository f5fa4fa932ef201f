"""Passes a match's news on to Discord webhooks. docs/discord.md says who is told what."""

from sheetsync.discord.courier import Courier

__all__ = ["Courier"]
