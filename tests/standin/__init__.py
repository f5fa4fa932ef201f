"""A stateful stand-in for Google Sheets, Drive, Forms and sign-in, behind the `responses` library.

Real gspread and google-auth run on top of it. It has not been compared with the live service; where
Google's behaviour is unknown it takes the stricter reading, so that code which passes works either way.
"""

from .browser import FormRefused, Visit
from .google import StandIn
from .server import Record

DRIVE_FILE = "https://www.googleapis.com/auth/drive.file"

__all__ = ["DRIVE_FILE", "FormRefused", "Record", "StandIn", "Visit"]
