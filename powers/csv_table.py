"""Reads one of the game's tables, however the editor or spreadsheet that last had it saved it."""

import csv
import io
import re
from pathlib import Path

from powers.textfiles.decoding import decode

_HEADER = re.compile(r'^\W*name[" ]*([,;\t])', re.IGNORECASE | re.MULTILINE)


def read_table(file: Path) -> list[dict[str, str]]:
    """The rows below the header, which is the first line that starts with a column `name`."""
    text = decode(file.read_bytes()).text
    if not (header := _HEADER.search(text)):
        raise ValueError(f"{file.name} has no header. Its first column must be called “name”.")
    start = text.rfind("\n", 0, header.start(1)) + 1
    lines = csv.reader(io.StringIO(text[start:], newline=""), delimiter=header[1], skipinitialspace=True)
    columns = ["_".join(cell.lower().split()) for cell in next(lines)]
    rows = []
    for line in lines:
        cells = [cell.strip() for cell in line]
        if not any(cells):
            continue
        if not cells[0] or len(cells) < len(columns) or any(cells[len(columns) :]):
            raise ValueError(f"{file.name}: “{','.join(cells)[:40]}” needs a name and {len(columns)} columns.")
        rows.append(dict(zip(columns, cells, strict=False)))
    if not rows:
        raise ValueError(f"{file.name} has no rows.")
    return rows
