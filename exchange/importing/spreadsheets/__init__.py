"""A GM's powers in CSV and xlsx, in and out. `reading` needs no database."""
