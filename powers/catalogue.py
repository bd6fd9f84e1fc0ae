"""The powers that ship with the tracker, read from the files in `data/`."""

import tomllib
from functools import cache
from pathlib import Path

from d6.powers import Catalogue, Power

DATA = Path(__file__).parent / "data"


@cache
def built_in(reup: bool = True) -> Catalogue:
    files = DATA.glob("*/*.toml" if reup else "core/*.toml")
    tables = (tomllib.loads(file.read_text(encoding="utf-8")) for file in files)
    return Catalogue(
        Power(**{key: tuple(value) if isinstance(value, list) else value for key, value in table.items()})  # type: ignore[arg-type]
        for table in tables
    )
