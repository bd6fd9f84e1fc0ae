"""Makes a library's entry of what a file says, and shows what it would become in a campaign."""

from collections.abc import Iterable, Sequence
from typing import Any

from characters.gear.forms import GEAR_FORMS
from d6.dice import code
from d6.rulebook import Rulebook
from d6.sheet import Sheet
from d6.stats import Kind as StatKind
from exchange.formats.parsed import Unreadable, WrittenCharacter, WrittenGear, WrittenShip
from exchange.formats.words import shortened
from exchange.importing.converting import printed_character, printed_gear, printed_ship
from exchange.importing.matching.character import recognise
from exchange.importing.matching.gear import recognise_gear
from exchange.importing.matching.remarks import RecognisedGear, Remark, Remarks, Verdict
from exchange.importing.matching.ships import recognise_ship
from exchange.library.models import LibraryEntry, Written, stored

Kind = LibraryEntry.Kind

TO_CHECK = "to check"  # the tag of an entry with remarks, other than on dice in its notes


def entry_of(written: Written, book: Rulebook, tags: Iterable[str], remarks: Sequence[str] = ()) -> LibraryEntry:
    price = None
    noticed: Sequence[Remark] = ()
    match written:
        case WrittenCharacter():
            read = recognise(written, book)
            if read.questions:
                raise Unreadable(f"{read.questions[0].text} Bring it in as a character first, then add its sheet.")
            force = Sheet("", read.numbers.stats).all(StatKind.FORCE)
            name, noticed = read.name or "Unnamed character", read.remarks
            kind = Kind.HOLOCRON if read.is_holocron else Kind.FORCE_USER if force else Kind.CHARACTER
            rated = (f"{skill} {code(force[skill])}" for skill in book.force_skills if skill in force)
            arms = [f"{p.values['name']} {p.values['damage'] or ''}" for p in read.gear if p.kind == "weapon"]
            facts = [read.template, read.species, *rated, *arms[:1]]
        case WrittenShip():
            ship = recognise_ship(written, book)
            name, kind, noticed = ship.values["name"], Kind.SHIP, ship.remarks
            facts = [ship.values["craft"], f"{ship.values['scale']} scale", f"hull {code(ship.values['hull'])}"]
        case WrittenGear():
            piece, noticed = piece_of(written, book)
            name, kind, price = piece.values["name"], Kind(piece.kind), piece.values["price"]
            facts = [gear_facts(piece)]
            if kind == Kind.ITEM:  # words are all that it has
                noticed = [remark for remark in noticed if remark.verdict != Verdict.WORDS]
        case _:
            name, kind = written["name"], Kind.SPECIES
            facts = ["Species", written["attribute_dice"], f"Move {written['move']}"]
    all_remarks = list(dict.fromkeys([*remarks, *map(str, noticed)]))
    in_doubt = set(all_remarks) - {remark.text for remark in noticed if remark.verdict == Verdict.WORDS}
    return LibraryEntry(
        kind=kind,
        name=name,
        summary=shortened(" · ".join(dict.fromkeys(filter(None, facts))), 120),
        price=price,
        tags=list(dict.fromkeys([*tags, *([TO_CHECK] if in_doubt else [])])),
        remarks=all_remarks,
        raw_written=stored(written),
    )


def piece_of(written: WrittenGear, book: Rulebook) -> tuple[RecognisedGear, tuple[Remark, ...]]:
    remarks = Remarks(WrittenCharacter())
    [piece] = recognise_gear([written], book, remarks, {})
    return piece, remarks.in_order()


def gear_facts(piece: RecognisedGear) -> str:
    values = piece.values
    if piece.kind == "weapon":
        facts = [values["damage"], values["skill"], values["ranges"] and f"{values['ranges']} m"]
    elif piece.kind == "armor":
        armor: Any = GEAR_FORMS["armor"].model(**values)
        facts = [armor.protection, armor.hindrance]
    else:
        facts = [values["notes"]]
    return " · ".join(map(str, filter(None, facts)))


def printed(written: Written, book: Rulebook) -> tuple[str, dict[str, Any]]:
    """Its list in the API's stock, and its values as `convert` prints them."""
    match written:
        case WrittenCharacter():
            return "characters", printed_character(recognise(written, book))
        case WrittenShip():
            return "ships", printed_ship(recognise_ship(written, book))
        case WrittenGear():
            return "gear", printed_gear(piece_of(written, book)[0])
    return "species", written
