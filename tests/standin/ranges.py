"""A1 notation and GridRanges."""

import re

from .errors import bad
from .tab import Area

_CELLS = re.compile(r"\$?([A-Z]{0,3})\$?([1-9]\d*)?(?::\$?([A-Z]{0,3})\$?([1-9]\d*)?)?", re.IGNORECASE)
_CELL = re.compile(r"[A-Z]{1,3}[1-9]\d*", re.IGNORECASE)
KEYS = ("startRowIndex", "endRowIndex", "startColumnIndex", "endColumnIndex")


def _number(letters):
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters.upper())))


def _letters(number):
    return _letters((number - 1) // 26) + chr(65 + (number - 1) % 26) if number else ""


def name(tab, area):
    plain = re.fullmatch(r"[A-Za-z_]\w*", tab.title, re.ASCII) and not _CELL.fullmatch(tab.title)
    title = tab.title if plain else "'" + tab.title.replace("'", "''") + "'"
    first, last = f"{_letters(area.left + 1)}{area.top + 1}", f"{_letters(area.right)}{area.bottom}"
    return f"{title}!{first}" if first == last else f"{title}!{first}:{last}"


def past_grid(tab, area):
    limits = f"Max rows: {tab.row_count}, max columns: {tab.column_count}"
    return bad(f"Range ({name(tab, area)}) exceeds grid limits. {limits}")


def _starting_inside(tab, area):
    if area.top >= tab.row_count or area.left >= tab.column_count:
        raise past_grid(tab, area)
    return area


def clamp(tab, area):
    return area._replace(bottom=min(area.bottom, tab.row_count), right=min(area.right, tab.column_count))


def _is_cells(text):
    return _CELL.fullmatch(text.replace("$", "")) or (":" in text and _CELLS.fullmatch(text))


def from_a1(book, text):
    """The tab and area named. The area starts inside the grid but may end outside."""
    if match := re.fullmatch(r"'((?:[^']|'')+)'(?:!(.+))?", text, re.DOTALL):
        tab, cells = book.by_title(match[1].replace("''", "'")), match[2]
    elif "!" in text:
        title, _, cells = text.rpartition("!")
        tab = book.by_title(title)
    elif _is_cells(text):  # Even if a tab has that name.
        tab, cells = next(tab for tab in book.sheets if not tab.hidden), text
    else:
        tab, cells = book.by_title(text), None
    if tab is None or (cells is not None and not _is_cells(cells)):
        raise bad(f"Unable to parse range: {text}")
    if cells is None:
        return tab, tab.area
    left, top, right, bottom = _CELLS.fullmatch(cells).groups()
    if ":" not in cells:
        right, bottom = left, top
    top, left = int(top or 1), _number(left) or 1
    rows = sorted((top, int(bottom or max(top, tab.row_count))))
    columns = sorted((left, _number(right) or max(left, tab.column_count)))
    return tab, _starting_inside(tab, Area(rows[0] - 1, rows[1], columns[0] - 1, columns[1]))


def from_grid(book, spec, reading=False):
    """The tab and area of a GridRange. Only a read may end outside the grid."""
    tab = book.need(spec)
    area = Area(*(spec.get(key, whole) for key, whole in zip(KEYS, tab.area, strict=True)))
    if min(area) < 0:
        raise bad("GridRange indexes must be >= 0")
    _starting_inside(tab, area)
    if area.bottom < area.top or area.right < area.left:
        raise bad("A range cannot end before it starts.")
    if not reading and not tab.area.contains(area):
        raise past_grid(tab, area)
    return tab, area


def echo(spec):
    """Google leaves a sheetId of 0 out of the GridRanges that it sends."""
    return {key: value for key, value in spec.items() if (key, value) != ("sheetId", 0)}
