"""What a file holds, in few enough words for a preview. It is kept beside the file, which is slow to read."""

from dataclasses import dataclass
from datetime import datetime
from typing import Self

from campaigns.games import GameName
from characters.models import Character
from exchange.archive.document import Archive
from exchange.archive.table import Row, Scope

COUNTED = {
    "Characters": ["characters"],
    "Adventures": ["adventures"],
    "Ledger entries": ["entries"],
    "Steps of training": ["training"],
    "Rolls": ["rolls", "mettle_rolls"],
    "Pieces of gear": ["weapons", "armor", "items"],
    "Ships": ["ships"],
    "Portraits": ["portraits"],
    "Own rules": ["own_skills", "own_species", "own_templates", "own_powers"],
}


@dataclass(frozen=True)
class Summary:
    kind: str
    campaign: Row
    counts: list[tuple[str, int]]
    span: list[str]  # the dates of the first and the last entry
    party: list[Row]
    teachers: list[str]  # in a character's file
    has_secrets: bool

    @classmethod
    def of(cls, archive: Archive) -> Self:
        characters, is_whole = archive["characters"], archive.kind == Scope.CAMPAIGN
        counts = {label: sum(len(archive[table]) for table in tables) for label, tables in COUNTED.items()}
        if not is_whole:
            del counts["Characters"]
        times = [datetime.fromisoformat(entry["created_at"]) for entry in archive["entries"]]
        return cls(
            kind=archive.kind,
            campaign=archive.campaign,
            counts=[(label, count) for label, count in counts.items() if count],
            span=[f"{time:%d %b %Y}" for time in (min(times), max(times))] if times else [],
            party=[row for row in characters if row["kind"] == Character.Kind.PLAYER],
            teachers=[] if is_whole else [row["name"] for row in characters[1:]],
            has_secrets=any(profile["gm_notes"] or profile["count_is_secret"] for profile in archive["profiles"]),
        )

    @property
    def game(self) -> str:
        return GameName(self.campaign["game"]).label
