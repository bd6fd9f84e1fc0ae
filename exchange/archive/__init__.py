"""Our own JSON of a campaign or a character, as docs/import-export.md describes it."""

FORMAT = "jedi-tracker"
VERSION = 1
MOST_MEGABYTES = 150
