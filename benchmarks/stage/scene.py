"""Fills a data folder, and prints who can sign in where as JSON: `python -m benchmarks.stage.scene FOLDER ...`."""

import argparse
import json
import sys
from pathlib import Path

import django

from jedi.hosting import schema, startup


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("folder", type=Path)
    parser.add_argument("--entries", type=int, default=1000, help="on the first master's ledger")
    parser.add_argument("--tables", type=int, default=1, help="campaigns that are played in")
    parser.add_argument("--campaigns", type=int, default=1, help="on the host, those included")
    options = parser.parse_args()
    with startup.environment(options.folder):
        django.setup()
        schema.migrate()
        from benchmarks.stage import tables

        played = [tables.played(number, options.entries if number == 0 else 20) for number in range(options.tables)]
        tables.idle(options.campaigns - options.tables)
        tables.analyze()
        json.dump(played, sys.stdout)


if __name__ == "__main__":
    main()
