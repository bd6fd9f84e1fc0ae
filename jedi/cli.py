"""The `jedi-tracker` command."""

import argparse
import atexit
import gc
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from jedi import __version__
from jedi.hosting import address, data_folder
from jedi.hosting.setup_error import SetupError

CANNOT_RUN = 2  # 1 is for a check that ran and found a mismatch
INTERRUPTED = 130
NOT_ON_WINDOWS = "The site doesn't run on Windows itself. Use the container or WSL: see docs/hosting.md."


def main(argv: Sequence[str] | None = None) -> int:
    options = vars(parser().parse_args(argv))
    gc.set_threshold(50_000)  # at the usual 700, a tenth of a start or an upgrade goes on collecting
    atexit.register(gc.freeze)  # or a fifth of a short command goes on collecting as it exits
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # wind down just as for Ctrl-C
    try:
        if "data_dir" in options and sys.platform == "win32":
            raise SetupError(NOT_ON_WINDOWS)
        command = import_module(f"jedi.commands.{options.pop('command').replace('-', '_')}")
        if "data_dir" in options:
            options["folder"] = data_folder.locate(options.pop("data_dir"))
        return int(command.run(**options))
    except SetupError as error:
        print(error, file=sys.stderr)
        return CANNOT_RUN
    except KeyboardInterrupt:
        return INTERRUPTED


def parser() -> argparse.ArgumentParser:
    data = argparse.ArgumentParser(add_help=False)
    data.add_argument("--data-dir", type=Path, metavar="D", help="the folder for the database and the secret key")

    root = argparse.ArgumentParser(prog="jedi-tracker", description="Character sheets and Jedi training for D6.")
    root.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = root.add_subparsers(dest="command", required=True)

    serve = commands.add_parser("serve", parents=[data], help="set up the database and run the site")
    serve.set_defaults(port=os.environ.get("PORT") or "8000", host="0.0.0.0" if address.in_container() else "127.0.0.1")
    serve.add_argument("--port", type=port, metavar="N", help="default PORT, or 8000; 0 takes any free port")
    serve.add_argument("--host", type=host, metavar="H", help="default %(default)s; 0.0.0.0 lets your network in")
    serve.add_argument("--workers", type=count, default=1, metavar="N", help="processes that serve; default 1")
    serve.add_argument("--demo", action="store_true", help="add a campaign to look around, and print its sign-ins")

    commands.add_parser("check", parents=[data], help="replay every ledger against its sheet")

    backup = commands.add_parser("backup", parents=[data], help="write the whole site to one file, even while it runs")
    backup.add_argument("file", metavar="FILE", help="a zip; or - for standard output")

    restore = commands.add_parser("restore", parents=[data], help="load a backup, and check it")
    restore.add_argument("file", metavar="FILE", help="or - for standard input")
    restore.add_argument("--overwrite", action="store_true", help="replace the data that is there, keeping a copy")

    reset = commands.add_parser("reset-password", parents=[data], help="print a one-time link for a new password")
    reset.add_argument("name", metavar="NAME", help="the account's name")

    remove_demo = commands.add_parser("remove-demo", parents=[data], help="delete the demo's accounts and campaign")
    remove_demo.add_argument("--force", action="store_true", help="also other campaigns that only they are in")

    convert = commands.add_parser("convert", help="read a stat block or another tool's file, and print it as JSON")
    convert.add_argument("file", metavar="FILE", help="or - for standard input")
    convert.add_argument("--species", help="for a .swd6.json whose species is unknown: the one whose minimums apply")
    return root


def port(text: str) -> int:
    if not (text.isdecimal() and int(text) <= 65535):
        raise argparse.ArgumentTypeError("give a number from 0 to 65535, here or in PORT")
    return int(text)


def count(text: str) -> int:
    if not (text.isdecimal() and int(text) >= 1):
        raise argparse.ArgumentTypeError("give a whole number, 1 or more")
    return int(text)


def host(text: str) -> str:
    # To a socket the empty name means every address, which an unset shell variable shouldn't ask for.
    if not (name := text.strip("[] ")):
        raise argparse.ArgumentTypeError("give an address, such as 127.0.0.1 or 0.0.0.0")
    return name
