"""What a file holds, in few enough words for a preview."""

from dataclasses import dataclass
from datetime import datetime

from campaigns.games import GameName
from characters.models import Character
from exchange.archive.document import Archive
from exchange.archive.table import Kind, Row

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
    archive: Archive

    @property
    def game(self) -> str:
        return GameName(self.archive.campaign["game"]).label

    @property
    def counts(self) -> dict[str, int]:
        counts = {label: sum(len(self.archive[table]) for table in tables) for label, tables in COUNTED.items()}
        if self.archive.kind == Kind.CHARACTER:
            del counts["Characters"]
        return {label: count for label, count in counts.items() if count}

    @property
    def span(self) -> tuple[datetime, datetime] | None:
        """When the first and the last entry were written."""
        times = [datetime.fromisoformat(entry["created_at"]) for entry in self.archive["entries"]]
        return (min(times), max(times)) if times else None

    @property
    def party(self) -> list[Row]:
        return [row for row in self.archive["characters"] if row["kind"] == Character.Kind.PLAYER]

    @property
    def teachers(self) -> list[str]:
        """In a character's file."""
        return [row["name"] for row in self.archive["characters"][1:]]

    @property
    def has_secrets(self) -> bool:
        return any(profile["gm_notes"] or profile["count_is_secret"] for profile in self.archive["profiles"])
