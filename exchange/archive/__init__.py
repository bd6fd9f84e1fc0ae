"""Our own JSON of a campaign or a character, which the pages and docs/import-export.md call an export."""

FORMAT = "jedi-tracker"
VERSION = 2
MOST_MEGABYTES = 150
