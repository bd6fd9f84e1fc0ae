"""A GM's spreadsheet of powers, in and out. `reading` needs no database."""
