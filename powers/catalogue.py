"""The powers that ship with the tracker: one file each, in a folder of `data/` for each source."""

import tomllib
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

from d6.circumstances import OneOf
from d6.powers import Catalogue, CatalogueError, Power
from powers.reading import OneOfSection, PowerFile

DATA = Path(__file__).parent / "data"
SOURCES = {"core": "Core", "reup": "REUP"}


class DataFileError(ValueError):
    def __init__(self, file: Path, cause: object, power: object = None) -> None:
        super().__init__(f"{file}: {power}: {cause}" if power else f"{file}: {cause}")


@cache
def built_in(reup: bool = True) -> Catalogue:
    """Every built-in power, or all but those that only REUP has."""
    return load(DATA / source for source in SOURCES if reup or source != "reup")


@cache
def shared_modifiers() -> Mapping[str, OneOf]:
    """Proximity, relationship and their variants, by the name that `modified_by` uses."""
    file = DATA / "modifiers.toml"
    tables = _toml(file)
    try:
        return {name: OneOfSection.read(table).build() for name, table in tables.items()}
    except ValueError as error:
        raise DataFileError(file, error) from error


def load(folders: Iterable[Path]) -> Catalogue:
    powers = {file: _power(file) for folder in folders for file in sorted(folder.glob("*.toml"))}
    try:
        return Catalogue(powers.values())
    except CatalogueError as error:
        files = {power.name: file for file, power in powers.items()}
        raise DataFileError(files[error.power], error.cause, error.power) from error


def _power(file: Path) -> Power:
    values, modifiers = _toml(file), shared_modifiers()
    try:
        return PowerFile.read(values).build(file.parent.name, modifiers)
    except ValueError as error:
        raise DataFileError(file, error, values.get("name")) from error


def _toml(file: Path) -> dict[str, object]:
    try:
        # Some Windows editors start a file with a byte order mark.
        return tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise DataFileError(file, error) from error
