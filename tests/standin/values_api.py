"""Sheets v4: spreadsheets.values."""

from itertools import zip_longest

from . import cells, ranges
from .errors import NotModelled, bad
from .sheets_api import open_book
from .tab import Area, ragged


def _read(tab, area, options):
    area, major = ranges.clamp(tab, area), options.get("majorDimension", "ROWS")
    values = tab.values(area, cells.renderer(options))
    if major == "COLUMNS":
        values = ragged([list(column) for column in zip_longest(*values, fillvalue="")])
    reply = {"range": ranges.name(tab, area), "majorDimension": major}
    return reply | {"values": values} if values else reply


def get(google, call):
    return _read(*ranges.from_a1(open_book(google, call), call.params["range"]), call.params)


def batch_get(google, call):
    book = open_book(google, call)
    found = [_read(*ranges.from_a1(book, text), call.params) for text in call.params.get("ranges", [])]
    return {"spreadsheetId": call.file_id} | ({"valueRanges": found} if found else {})


def batch_get_by_filter(google, call):
    book, matched = open_book(google, call), {}
    if not call.body.get("dataFilters"):
        raise bad("Must specify at least one dataFilter.")
    for each in call.body["dataFilters"]:
        if "a1Range" in each:
            matched.setdefault(ranges.from_a1(book, each["a1Range"]), []).append(each)
        elif "gridRange" not in each:
            raise NotModelled("The stand-in has no developer metadata.")
        elif google.missing_filter_fails or book.by_id(each["gridRange"].get("sheetId", 0)):
            place = ranges.from_grid(book, each["gridRange"], reading=True)
            matched.setdefault(place, []).append({"gridRange": ranges.echo(each["gridRange"])})
    # No order is promised, so break any code that counts on one.
    found = [{"valueRange": _read(*at, call.body), "dataFilters": by} for at, by in reversed(matched.items())]
    return {"spreadsheetId": call.file_id} | ({"valueRanges": found} if found else {})


def _block(data):
    values = data.get("values", [])
    return list(zip_longest(*values)) if data.get("majorDimension") == "COLUMNS" else values


def _put(book, tab, top, left, block, options):
    enter = {"RAW": cells.Cell.holding, "USER_ENTERED": cells.typed}.get(options.get("valueInputOption"))
    if enter is None:
        raise bad("'valueInputOption' is required but not specified")
    height, width = len(block), max(map(len, block), default=0)
    area = Area(top, top + max(height, 1), left, left + max(width, 1))
    tab.grow(area.bottom, area.right)
    book.check(tab)
    tab.write(top, left, block, lambda cell, value: cell if value is None else enter(cell, value))
    counts = {"updatedRows": height, "updatedColumns": width, "updatedCells": sum(map(len, block))}
    reply = {"spreadsheetId": book.file.id, "updatedRange": ranges.name(tab, area)}
    return reply | counts if width else reply


def _update(book, text, data, options):
    (tab, area), block = ranges.from_a1(book, text), _block(data)
    height, width = area.bottom - area.top, area.right - area.left
    # One cell, or a whole tab, only says where to start.
    bounded = (height, width) != (1, 1) and ":" in text.rpartition("'")[2]
    if bounded and (len(block) > height or any(len(row) > width for row in block)):
        raise bad(f"Requested writing within range [{text}], but tried writing outside it")
    return _put(book, tab, area.top, area.left, block, options)


def update(google, call):
    text = call.params["range"]
    with open_book(google, call, "writer").atomic() as book:
        if call.body.get("range", text) != text:
            raise bad(f"Request range [{text}] does not match value's range [{call.body['range']}]")
        return _update(book, text, call.body, call.params)


def batch_update(google, call):
    with open_book(google, call, "writer").atomic() as book:
        done = [_update(book, data.get("range", ""), data, call.body) for data in call.body.get("data", [])]
    if not done:
        return {"spreadsheetId": call.file_id}
    return {
        "spreadsheetId": call.file_id,
        "totalUpdatedRows": sum(each.get("updatedRows", 0) for each in done),
        "totalUpdatedColumns": max(each.get("updatedColumns", 0) for each in done),
        "totalUpdatedCells": sum(each.get("updatedCells", 0) for each in done),
        "totalUpdatedSheets": len({each["updatedRange"].rpartition("!")[0] for each in done}),
        "responses": done,
    }


def _clear(book, text):
    tab, area = ranges.from_a1(book, text)
    tab.paint(area, lambda cell: cell.holding(None))
    return ranges.name(tab, ranges.clamp(tab, area))


def clear(google, call):
    cleared = _clear(open_book(google, call, "writer"), call.params["range"])
    return {"spreadsheetId": call.file_id, "clearedRange": cleared}


def batch_clear(google, call):
    with open_book(google, call, "writer").atomic() as book:
        cleared = [_clear(book, text) for text in call.body.get("ranges", [])]
    return {"spreadsheetId": call.file_id, "clearedRanges": cleared}


def _last_table(tab, area):
    """Google's guess at a table: the last run of filled cells, so a gap in a row shifts what follows."""
    found = tab.values(area)
    if not found:
        return None
    rows, bottom, right = tab.values(), area.top + len(found), area.left + len(found[-1])
    top, left = bottom - 1, right - 1

    def filled(row, column):
        return 0 <= row < len(rows) and column < len(rows[row]) and rows[row][column] != ""

    while filled(bottom, left):
        bottom += 1
    while left and filled(bottom - 1, left - 1):
        left -= 1
    while filled(top - 1, left):
        top -= 1
    return Area(top, bottom, left, right)


def append(google, call):
    with open_book(google, call, "writer").atomic() as book:
        (tab, area), block = ranges.from_a1(book, call.params["range"]), _block(call.body)
        table, reply = _last_table(tab, area), {"spreadsheetId": call.file_id}
        if table:
            reply["tableRange"] = ranges.name(tab, table)
        top, left = (table.bottom, table.left) if table else (area.top, area.left)
        if call.params.get("insertDataOption") == "INSERT_ROWS":
            for _ in block:
                tab.insert(top, [])
        return reply | {"updates": _put(book, tab, top, left, block, call.params)}


METHODS = {
    "sheets.spreadsheets.values.get": get,
    "sheets.spreadsheets.values.batchGet": batch_get,
    "sheets.spreadsheets.values.batchGetByDataFilter": batch_get_by_filter,
    "sheets.spreadsheets.values.update": update,
    "sheets.spreadsheets.values.batchUpdate": batch_update,
    "sheets.spreadsheets.values.clear": clear,
    "sheets.spreadsheets.values.batchClear": batch_clear,
    "sheets.spreadsheets.values.append": append,
}
