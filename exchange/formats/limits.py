"""How much a file may hold. Each limit is far above real use, and docs/import-export.md lists them."""

from exchange.formats.parsed import Unreadable

MEGABYTE = 1024 * 1024

LARGEST_FILE = 50 * MEGABYTE
LONGEST_TEXT = 2_000_000  # characters of stat blocks
MOST_LINES = 60_000  # of stat blocks
DEEPEST_NESTING = 100
MOST_VALUES = 5_000_000  # in JSON, with its HTML tags: parsed, a small one takes twenty times its bytes
MOST_DOCUMENTS = 20_000  # in a compendium, whatever they are
MOST_SHEETS = 2_000  # characters and ships
MOST_ENTRIES = 2_000  # skills, powers and gear on one sheet
MOST_ENTRIES_IN_ALL = 100_000  # on all of a file's sheets
MOST_FIELDS = 50_000  # on a Roll20 sheet
MOST_DIGITS = 15
LONGEST_SOURCE = 50_000  # characters of a sheet's own text that its preview shows
LONGEST_FIELD = 200_000  # characters of one name or description, with its markup


def require_size(size: int) -> None:
    if size > LARGEST_FILE:
        raise Unreadable(f"This file is larger than the limit of {LARGEST_FILE // MEGABYTE} MB. Export less at a time.")


def require_at_most(most: int, count: int, things: str, holder: str = "This file") -> None:
    if count > most:
        raise Unreadable(f"{holder} has {count:,} {things}, and the limit is {most:,}.")
