"""What a backup says of itself. Every later release has to read this, so fields may only be added."""

from pydantic import AwareDatetime, BaseModel

NAME = "manifest.json"
FORMAT = "jedi-tracker-backup"
FORMAT_VERSION = 1


class Header(BaseModel):
    """The part that even a later format will have."""

    format: str
    format_version: int
    release: str


class SavedTable(BaseModel):
    name: str
    columns: list[str]
    rows: int
    sha256: str
    last_ids: dict[str, int]  # by column, so that an old link to something deleted never leads to something new


class Manifest(Header):
    made_at: AwareDatetime
    postgresql: int
    migrations: list[tuple[str, str]]
    tables: list[SavedTable]


def member(table: str) -> str:
    return f"tables/{table}.tsv"
