"""The turns of a character's story that the whole table remembers: a fall, an atonement and a redemption."""

from campaigns.models import Event
from characters.models import Character, Entry

TURNS: dict[str, str] = {
    Entry.Kind.FALL: "fell to the dark side",
    Entry.Kind.ATONEMENT: "atoned for a Dark Side Point",
    Entry.Kind.REDEMPTION: "was redeemed from the dark side",
}


def note_turn(entry: Entry) -> None:
    """Chronicle one of these entries, or its undoing. The caller holds the campaign's lock."""
    character = entry.character
    if character.kind != Character.Kind.PLAYER:  # the players read the chronicle
        return
    if entry.undoes:
        kind, text = Event.Kind.UNDO, f"Undone: {character} {TURNS[entry.undoes.kind]}."
    else:
        kind, text = Event.Kind.DARK_SIDE, f"{character} {TURNS[entry.kind]}."
    character.campaign.events.create(kind=kind, text=text, actor=entry.actor, day=entry.day)
