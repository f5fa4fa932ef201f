"""The public workbook, and the spoiler workbook that shows invited spectators the unmasked game."""

from engines import Ended, View
from sheet_templates.common import Cover, public_facts, rules_tab, write_heartbeat, write_news, write_status
from sheet_templates.grid import Tab, Workbook
from sheet_templates.sheet import Sheet


def public_workbook(cover: Cover, view: View, heartbeat: float | None) -> Workbook:
    return (_status(cover, view, heartbeat), *cover.layout.board(view), rules_tab(cover, view))


def spoiler_workbook(cover: Cover, view: View) -> Workbook:
    """`view` has every fact, and none of the rows, codes or seed."""
    tabs = (*cover.layout.unmasked(view), *cover.layout.board(view), rules_tab(cover, view))
    return (_status(cover, view, None, "Spoilers: "), *tabs)


def _status(cover: Cover, view: View, heartbeat: float | None, prefix: str = "") -> Tab:
    sheet = Sheet("Status", banner=prefix + cover.name)
    write_status(sheet, cover, view)
    sheet.pair("Players", ", ".join(view.players))
    write_heartbeat(sheet, cover, heartbeat)
    if ended := view.last(Ended):
        sheet.heading("Closing garnets")
        for player, garnets in ended.garnets.items():
            sheet.pair(player, garnets)
    write_news(sheet, public_facts(view), "News")
    return sheet.tab()
