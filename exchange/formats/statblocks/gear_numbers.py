"""What the brackets after a piece of gear say: damage, ranges and protection. The rest is its notes."""

import re

from d6.dice import HIGHEST_RATING, DiceCodeError
from d6.difficulty import Level
from d6.gear import EFFECTS, NotationError, parse_damage, parse_penalties, parse_ranges, show_penalties
from exchange.formats.parsed import WrittenGear
from exchange.formats.statblocks import phrases
from exchange.formats.statblocks.codes import BONUS, DICE, pips

ARMOR = re.compile(r"\b(?:armou?r(?:ed)?|vest|helmet|plating)\b(?! (?:repair|kit))", re.I)

_CLAUSE = re.compile(r";|,(?![0-9]{3}\b)|\. | and (?=\+)")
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
_RELATED = re.compile(r" (?:and|&) (?:all )?(?:related|dexterity) (?:skills?|actions)(?: rolls)?$| penalty$", re.I)
_SKILL = re.compile(r"skill: ?(.+)|([a-z: ]+) skill", re.I)
_COUNT = re.compile(r"(?:(?P<ammo>ammo)|cost|price):? ?(?P<number>[0-9][0-9,]{0,25})(?: credits)?", re.I)
_LEVELS = {level.label.lower(): level.label for level in Level}
_ADDITION = re.compile(rf"max(?:imum)?\b.*|(?:{'|'.join(EFFECTS)})|[a-z ]+[- ]scale", re.I)


def damage_in(text: str) -> str:
    """As `d6.gear` writes it, or nothing where the text is not damage."""
    words = re.sub(r"\b(?:damage|dmg|does)\b|[\[\]]|\.(?= |$)", " ", text, flags=re.I)
    try:
        return str(parse_damage(words)) if len(words) < 100 else ""
    except (NotationError, DiceCodeError):
        return ""


def read(piece: WrittenGear, text: str, *, is_armor: bool) -> list[str]:
    """Fill in the piece's numbers, and return the clauses that say something more."""
    return [clause for clause in phrases.split(text, _CLAUSE) if not _read_clause(piece, clause, is_armor)]


def _read_clause(piece: WrittenGear, clause: str, is_armor: bool) -> bool:
    protects = bool(piece.physical or piece.energy)
    if not protects and is_armor and (bare := _BARE_ARMOR.fullmatch(clause)):
        return _protect(piece, "physical", bare[1]) and _protect(piece, "energy", bare[2] or bare[1])
    if not piece.damage and (damage := damage_in(clause)):
        piece.damage = damage
        return True
    if piece.damage and _ADDITION.fullmatch(clause) and (damage := damage_in(f"{piece.damage} {clause}")):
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
    return bool(taken) and all(taken) and not phrases.tidy(_PROTECTION.sub("", clause))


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
    if not clause.startswith(("-", "−", "–")) or len(clause) > 80:
        return False
    try:
        penalties = show_penalties(parse_penalties(f"{piece.penalties}, {_RELATED.sub('', clause)}"))
    except (NotationError, DiceCodeError):
        return False
    piece.penalties = penalties
    return True
