"""Lists of equipment. The brackets after a piece give its damage, ranges or protection, and the rest is its notes."""

import re
from dataclasses import replace

from d6.dice import HIGHEST_RATING, DiceCodeError
from d6.difficulty import Level
from d6.gear import EFFECTS, NotationError, parse_damage, parse_penalties, parse_ranges, show_penalties
from exchange.formats.parsed import WrittenGear
from exchange.formats.statblocks import phrases, vocabulary
from exchange.formats.statblocks.builder import Builder
from exchange.formats.statblocks.codes import BONUS, CODE, DICE, pips
from exchange.formats.statblocks.phrases import HIDDEN, Line, tidy
from exchange.formats.words import quoted

LONGEST_NAME = 100
MOST_WORDS = 12

_NUMBERS = {"two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9, "ten": 10}
_UNITS = r"(?:m|cm|kg|met(?:er|re)s?|kilo\w*|lit(?:er|re)s?|feet|foot|days?|weeks?|months?|years?|handed|credits?)\b"
# A large number before a singular is part of a name: "434 DeathHammer".
_MANY = r"[1-9][0-9]{1,5}(?= ?[x×] | .*s\b)"
_COUNT_FIRST = re.compile(rf"([1-9]|{_MANY}|{'|'.join(_NUMBERS)})(?: ?[x×])? (?!{_UNITS})(.+)", re.I)
_SECOND_COUNT = re.compile(rf" and (?:one|[0-9]+|{'|'.join(_NUMBERS)}) ", re.I)  # "two visual and two audial sensors"
_COUNT_LAST = re.compile(r"(.+) [x×] ?([0-9]{1,10})", re.I)
_CREDITS = re.compile(
    r"([0-9]{1,3}(?:[, .][0-9]{3}){1,4}|[0-9]{1,15}) ?(?:standard )?(?:credits?|cr)(?: standard)?", re.I
)
_DETAILS = re.compile(rf"[(\[]|: | [—–-] |(?<![^ ])(?:damage:? )?(?:\+?{DICE}|str ?\+)", re.I)
_BRACKETED = re.compile(rf"[(\[]({HIDDEN}*)[)\]]?")
_WEAPON = re.compile(rf"\w \((?:damage:? )?(?:{DICE}|str\b)", re.I)
_COUNT_ALONE = re.compile(r"[x×] ?([1-9][0-9]{0,5})|([1-9][0-9]?)")
_WITHIN_A_NAME = re.compile(r"\([^()]*\) [a-z][^()]*")  # "small (20 cm) cargo area"
_SENTENCE = re.compile(r"(?:He|She|They|It|This|These|You) |[^(]*[a-z]{4}\. [A-Z]")
_NEXT_SENTENCE = re.compile(r"(?:\)|[a-z]{4})\. ")
_FULL_STOP = re.compile(r"(?<=[)\]])\. (?=[^()]{1,60}\()")

_ARMOR = re.compile(r"\b(?:armou?r(?:ed)?|vest|helmet|plating)\b(?! (?:repair|kit))", re.I)
_CLAUSE = re.compile(r";|,(?![0-9]{3}\b)|\. | (?:and|but) (?=[-+−–])|(?<=[a-z])[ /](?=[-−–][0-9]+D?\b.* (?i:dex))")
_NATURAL = re.compile(
    r"\b(?:beak|bite|claws?|fangs?|horns?|jaws|pincers|sting(?:er)?|tail|talons?|teeth|tusks?)$", re.I
)
_NO_SKILL = re.compile(rf"\bstr ?\+|{DICE} (?:damage|physical|energy)\b|^[\w ]{{0,30}}\barmou?r:? [(+0-9]", re.I)
_KINDS = {"physical": r"phys(?:ical)?\b", "energy": r"(?:energy|eng?)\b"}
_KIND = "|".join(_KINDS.values())
_AMOUNT = rf"(?<![\w+−–-])(?:{BONUS}|{DICE})"
_PROTECTION = re.compile(
    rf"(?P<amount>{_AMOUNT}) (?:(?:to|vs\.?|versus|against|from|for) )?"
    rf"(?P<kind>(?:{_KIND})(?:(?: and |/| & )(?:{_KIND}))?)(?: attacks| damage)?"
    rf"|(?P<kind_first>{_KIND}):? (?P<amount_last>{_AMOUNT})(?! (?:{_KIND}))",
    re.I,
)
_AGAINST = r" (?:to resist|against|vs\.?)"
_RESISTS = re.compile(
    rf"({BONUS})(?: to (?:str|strength))?(?:{_AGAINST} (?:all )?damage|(?:{_AGAINST})? all attacks)", re.I
)
_BARE_ARMOR = re.compile(rf"({_AMOUNT})(?: ?/ ?({BONUS}|{DICE}))?(?: to (?:str|strength))?", re.I)
_PENALTY = re.compile(rf"(?P<minus>[-−–] ?)?(?P<amount>{DICE}|[12]\b)")
_ABOUT_A_PENALTY = re.compile(
    r"\b(?:a|all|and|its|the|to|on|of|by|from|related|based|associated|(?:skill|action|roll|check|attribute)s?|"
    r"(?P<minus>minus|penalty|reduces?))\b|[\W_]",
    re.I,
)
_SKILL = re.compile(r"skill: ?(.+)|([a-z: ]+) skill", re.I)
_COUNT = re.compile(r"(?:(?P<ammo>ammo)|cost|price):? ?(?P<number>[0-9][0-9,]{0,25})(?: credits)?", re.I)
_LEVELS = {level.label.lower(): level.label for level in Level}
_ADDITION = re.compile(rf"max(?:imum)?\b.*|(?:{'|'.join(EFFECTS)})|[a-z ]+[- ]scale", re.I)


def has_weapon(text: str) -> bool:
    return _WEAPON.search(text) is not None


def is_piece(phrase: str) -> bool:
    """For one that stands among the skills, as a creature's tusks or armor do."""
    name, details = _name_and_details(tidy(phrase))
    is_gear = _NO_SKILL.search(phrase) or (_NATURAL.search(name) and _damage_in(tidy(details).strip("()")))
    return bool(is_gear and name and len(name.split()) < 4 and not vocabulary.resembles_skill(name))


def read(text: str, builder: Builder, heading: str = "equipment") -> None:
    lines = list(phrases.lines(text, _runs_on))
    ended = False  # by a full stop, after which a page goes on with other things
    found: list[str] = []
    follows_a_piece = False
    for line in lines:
        listing, afterthought = (line.text, "") if line.bulleted else _before_next_sentence(line.text)
        pieces = _pieces(listing, is_one_of_several=line.bulleted and len(lines) > 1)
        if follows_a_piece and all(map(_is_numbers, clauses := phrases.split(listing))):
            pieces = clauses
        elif not pieces or (not has_weapon(listing) and (ended or _is_prose(line.text, pieces))):
            builder.skip(line.text)
            follows_a_piece = False
            continue
        ended = line.text.endswith(".") and len(pieces) > 1 and not line.bulleted
        for piece in pieces:
            if follows_a_piece and _is_numbers(piece) and len(found[-1]) < phrases.LONGEST_BRACKET:
                found[-1] += f" ({piece.rstrip('.')})"
            else:
                found.append(piece)
            follows_a_piece = not (_CREDITS.fullmatch(tidy(piece)) or (ended and piece is pieces[-1]))
        builder.skip(afterthought)
    for piece in found:
        _read_piece(piece, builder, heading)


def _is_numbers(phrase: str) -> bool:
    """Such as "+1D energy" or "ammo 40", which name no piece and so belong to the one before."""
    return bool(re.search("[0-9]", phrase)) and _read_clause(WrittenGear(""), phrase.rstrip("."), is_armor=True)


def _before_next_sentence(line: str) -> tuple[str, str]:
    stop = _NEXT_SENTENCE.search(phrases.masked(line))
    return (line[: stop.end()], line[stop.end() :]) if stop and "(" not in line[stop.end() :] else (line, "")


def _pieces(line: str, *, is_one_of_several: bool) -> list[str]:
    """Empty for a line under some other label, such as "House rule: …"."""
    label, colon, details = phrases.masked(line).partition(": ")
    if colon and not phrases.SEPARATOR.search(label):
        is_gear = _damage_in(details.partition(",")[0]) or _ARMOR.search(label)
        return [line] if is_gear or is_one_of_several else []
    pieces = [piece for phrase in phrases.split(line) for piece in phrases.split(phrase, _FULL_STOP)]
    # A bullet among others is one thing, though it has commas, unless more than one part has numbers.
    return [line] if is_one_of_several and sum("(" in piece for piece in pieces) < 2 else pieces


def _is_prose(line: str, pieces: list[str]) -> bool:
    return bool(_SENTENCE.match(line)) or any(len(_DETAILS.split(piece, 1)[0].split()) > MOST_WORDS for piece in pieces)


def _runs_on(above: Line, below: Line) -> bool:
    end, start = phrases.edges(above, below)
    if start.startswith("(") or all(map(_is_numbers, phrases.split(below.text))):
        return start.startswith("(")
    if start.lower().startswith("damage:"):
        return True
    if not end or end.endswith((".", ")")):
        return False
    listing = end != above.text or start != below.text
    if above.text.isupper():
        return end != above.text and start != below.text
    return start[:1].islower() and (above.bulleted or listing)


def _read_piece(written: str, builder: Builder, heading: str) -> None:
    text = tidy(written).removeprefix("and ")
    name, details = _name_and_details(text)
    name = name or ("Armor" if heading == "armor" and details else "")
    if credits := _CREDITS.fullmatch(text):
        builder.state("credits", int(re.sub("[, .]", "", credits[1])))
        if re.match(r"\s*[-−–][0-9]", written):
            builder.assume(f"The dash before {quoted(text)} was read as a bullet. If it is a debt, correct it.")
    elif re.fullmatch(r"(?i)\d*|attribute dice", name) or len(name) > LONGEST_NAME or len(name.split()) > MOST_WORDS:
        builder.skip(written)
    elif text.lower() not in ("none", "n/a"):
        piece = _counted(name)
        _read_details(piece, details, heading)
        builder.character.gear.append(piece)
        if phrases.brackets(text)[1]:
            builder.assume(f"The bracket after {quoted(piece.name)} is never closed, so it was ended with that item.")


def _name_and_details(text: str) -> tuple[str, str]:
    details = _DETAILS.search(text)
    if not details or (_WITHIN_A_NAME.fullmatch(text, details.start()) and not CODE.search(text)):
        return text.removesuffix(")") if "(" not in text else text, ""
    return tidy(text[: details.start()]), text[details.start() :]


def _read_details(piece: WrittenGear, details: str, heading: str) -> None:
    is_armor = heading == "armor" or bool(_ARMOR.search(piece.name))
    notes = []
    for part in _parts(details):
        before = replace(piece)
        if piece.quantity == 1 and (count := _COUNT_ALONE.fullmatch(part)):
            piece.quantity = int(count[1] or count[2])
        elif more := _read_numbers(piece, part, is_armor=is_armor):
            notes.append(part if piece == before else ", ".join(more))
    piece.notes = "; ".join(notes)
    piece.skill = piece.skill or ("brawling" if piece.damage and _NATURAL.search(piece.name) else "")
    # Its numbers outweigh the heading: "Armor:" is often followed by the rest of the equipment.
    fits = {"weapon": not (piece.physical or piece.energy), "armor": not piece.damage, "item": not _has_numbers(piece)}
    piece.kind = heading if fits.get(heading) else ""


def _has_numbers(piece: WrittenGear) -> bool:
    return bool(piece.damage or piece.physical or piece.energy)


def _counted(name: str) -> WrittenGear:
    if count := _COUNT_LAST.fullmatch(name):
        return WrittenGear(count[1], int(count[2]))
    if (count := _COUNT_FIRST.fullmatch(name)) and not _SECOND_COUNT.search(name):
        return WrittenGear(count[2], _NUMBERS.get(count[1].casefold()) or int(count[1]))
    return WrittenGear(name)


def _parts(details: str) -> list[str]:
    """What is in each pair of brackets, and what is between them."""
    parts, end = [], 0
    for bracketed in _BRACKETED.finditer(phrases.masked(details)):
        parts += [tidy(details[end : bracketed.start()]), details[bracketed.start(1) : bracketed.end(1)].strip()]
        end = bracketed.end()
    return [part for part in (*parts, tidy(details[end:])) if part]


def _damage_in(text: str) -> str:
    """As `d6.gear` writes it, or nothing where the text is not damage."""
    words = re.sub(r"\b(?:damage|dmg|do|does|inflicts?)\b|[\[\]]|\.(?= |$)", " ", text, flags=re.I)
    try:
        return str(parse_damage(words)) if len(words) < 100 else ""
    except (NotationError, DiceCodeError):
        return ""


def _read_numbers(piece: WrittenGear, text: str, *, is_armor: bool) -> list[str]:
    """Fill in the piece's numbers, and return the clauses that say something more."""
    return [clause for clause in phrases.split(text, _CLAUSE) if not _read_clause(piece, clause, is_armor)]


def _read_clause(piece: WrittenGear, clause: str, is_armor: bool) -> bool:
    protects = bool(piece.physical or piece.energy)
    if not protects and is_armor and (bare := _BARE_ARMOR.fullmatch(clause)):
        return _protect(piece, "physical", bare[1]) and _protect(piece, "energy", bare[2] or bare[1])
    if not piece.damage and (damage := _damage_in(clause)):
        piece.damage = damage
        return True
    if piece.damage and _ADDITION.fullmatch(clause) and (damage := _damage_in(f"{piece.damage} {clause}")):
        piece.damage = damage
        return True
    if not piece.skill and (skill := _SKILL.fullmatch(clause)):
        piece.skill = skill[1] or skill[2]
        return True
    if (count := _COUNT.fullmatch(clause)) and getattr(piece, field := "ammo" if count["ammo"] else "price") is None:
        setattr(piece, field, int(count["number"].replace(",", "")))
        return True
    if not piece.difficulty and (level := _LEVELS.get(re.sub(r":|\bdifficulty\b", "", clause.lower()).strip())):
        piece.difficulty = level
        return True
    if clause.lower() == "not worn":
        piece.worn = False
        return True
    if not protects and (resists := _RESISTS.fullmatch(clause)):
        return _protect(piece, "physical", resists[1]) and _protect(piece, "energy", resists[1])
    return _read_ranges(piece, clause) or _read_penalty(piece, clause) or _read_protection(piece, clause, is_armor)


def _protect(piece: WrittenGear, kind: str, amount: str) -> bool:
    if getattr(piece, kind) or pips(amount) > HIGHEST_RATING:
        return False
    setattr(piece, kind, pips(amount))
    return True


def _read_protection(piece: WrittenGear, clause: str, is_armor: bool) -> bool:
    taken = []
    for match in _PROTECTION.finditer(clause):
        amount, kinds = match["amount"] or match["amount_last"], match["kind"] or match["kind_first"]
        if (piece.damage and not _PROTECTION.fullmatch(clause)) or not (is_armor or amount.startswith("+")):
            return False
        taken += [_protect(piece, kind, amount) for kind, word in _KINDS.items() if re.search(word, kinds, re.I)]
    return bool(taken) and all(taken) and not tidy(_PROTECTION.sub("", clause).replace("/", ""))


def _read_ranges(piece: WrittenGear, clause: str) -> bool:
    ranges, bracket, _ = re.sub(r"^ranges?:? | ?met(?:er|re)s$", "", clause, flags=re.I).partition("[")
    if piece.ranges or len(ranges) > 40:
        return False
    try:
        piece.ranges = str(parse_ranges(ranges))
    except NotationError:
        return False
    return not bracket


def _read_penalty(piece: WrittenGear, clause: str) -> bool:
    """In any words, so long as they name one amount that is lost, and nothing but attributes."""
    if len(clause) > 100 or not (lost := _PENALTY.search(clause)):
        return False
    words = clause.replace(lost[0], " ", 1)
    attributes = dict.fromkeys(map(vocabulary.attribute, _ABOUT_A_PENALTY.sub(" ", words).split()))
    is_lost = lost["minus"] or any(word["minus"] for word in _ABOUT_A_PENALTY.finditer(words))
    if not is_lost or not attributes or None in attributes:
        return False
    try:
        clauses = ", ".join((piece.penalties, *(f"{lost['amount']} {name}" for name in attributes)))
        penalties = show_penalties(parse_penalties(clauses))
    except (NotationError, DiceCodeError):
        return False
    piece.penalties = penalties
    return True
