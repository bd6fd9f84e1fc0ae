"""What must hold between a file's rows, because the rest of the program takes it for granted.

The sums are left to the ledger's own audit, and what must be unique to the database.
"""

from collections import Counter

from campaigns.models import Campaign
from characters.house_rules.tables import MOST_FORCE_SKILLS
from characters.models import Character, Currency, Entry
from characters.rules.own_powers import MOST_OWN_POWERS
from characters.sheet.character import ACCEPTED
from characters.sheet.game import game_of
from characters.training.lookahead import MOST_STEPS
from d6.powers import FORCE_SKILLS, spelling
from d6.training import Advance
from d6.training.lightsaber import LONGEST_NAME
from d6.words import counted
from d6.wounds import CARE
from exchange.archive.document import Archive, Damaged, tables_of
from exchange.archive.table import Row, Scope
from play.models import Question
from powers import tables


def require_consistency(archive: Archive) -> None:
    for check in (_game, _own_rules, _calendar, _characters, _drafts, _training, _entries, _lines):
        check(archive)
    for check in (_moves, _scenes, _last_moves, _parts, _combatants, _crews):
        check(archive)


def _game(archive: Archive) -> None:
    campaign = Campaign(game=archive.campaign["game"])
    game, lacks = game_of(campaign), f"{campaign.get_game_display()} has no such"
    for table in tables_of(archive.kind):
        if archive[table.name] and table.game not in (None, game.name):
            raise Damaged(f"{lacks} table", table.name)
    for name, key, known in (
        ("stats", "kind", game.stat_types),
        ("entries", "kind", game.entry_kinds),
        ("lines", "currency", game.currencies),
        ("balances", "currency", game.currencies),
    ):
        for row in archive[name]:
            if row[key] not in known:
                raise Damaged(f"{lacks} {key}", name, row, key)
    for entry in archive["entries"]:
        if any(kind not in game.stat_types for kind, *_ in entry["changes"]):
            raise Damaged(f"{lacks} kind of stat", "entries", entry, "changes")
    for opening in archive["openings"]:
        stats, balances = opening["numbers"].get("stats", ()), opening["numbers"].get("balances", {})
        held = {currency for currency, amount in balances.items() if amount}  # a copy may list 0 of the other game's
        if any(kind not in game.stat_types for kind, *_ in stats) or held - set(game.currencies):
            raise Damaged(f"{lacks} kind of stat, or currency", "openings", opening, "numbers")


def _own_rules(archive: Archive) -> None:
    for table in ("own_species", "own_templates"):
        for row in archive[table]:
            if row["row"]["name"] != row["name"]:
                raise Damaged("its two names differ", table, row, "name")
    force_skills = [skill for skill in archive["own_skills"] if skill["attribute"] == "force"]
    if len(force_skills) > MOST_FORCE_SKILLS:
        raise Damaged(f"a campaign has at most {MOST_FORCE_SKILLS} Force skills", "own_skills")
    for skill in archive["own_skills"]:
        if skill["name"] in FORCE_SKILLS:
            raise Damaged("that skill is on every sheet already", "own_skills", skill, "name")
    spelled: set[str] = set()
    for power in filter(lambda power: power["is_own"], archive["own_powers"]):
        if len(spelled) == MOST_OWN_POWERS:
            raise Damaged(f"a campaign has at most {MOST_OWN_POWERS} powers of its own", "own_powers", power)
        if (name := spelling(power["name"])) in ("", *spelled):
            raise Damaged("a power needs a name of its own, with a letter or a digit", "own_powers", power, "name")
        spelled.add(name)
        rolls = power["patch"].get("rolls")
        if not rolls or None in rolls.values():
            raise Damaged("a power uses at least one Force skill", "own_powers", power, "patch", "rolls")


def _calendar(archive: Archive) -> None:
    adventures = archive["adventures"]
    for number, adventure in enumerate(adventures, start=1):
        if adventure["number"] != number:
            raise Damaged("adventures are numbered from 1, with no gap", "adventures", adventure, "number")
        if adventure["ended_on"] is None and number < len(adventures):
            raise Damaged("only the last adventure can be running", "adventures", adventure, "ended_on")
    passed = 0
    for event in archive["chronicle"]:
        passed += event["days"]
        if event["days"] >= event["day"] or passed < 0:
            raise Damaged("that takes the calendar back before its first day", "chronicle", event, "days")
    if passed >= archive.campaign.get("day", 1):
        raise Damaged(f"the chronicle has {passed} days passing, which is more than that", "campaign", None, "day")


def _characters(archive: Archive) -> None:
    with_opening = {row["character"] for row in archive["openings"]}
    with_ledger = {row["character"] for row in archive["entries"]}
    characters = archive["characters"]
    if archive.kind == Scope.CHARACTER:
        if not characters or characters[0]["status"] not in ACCEPTED:
            raise Damaged("a character's file begins with a character that its GM has accepted", "characters")
        for table, rows in archive.rows.items():
            for row in rows:
                if row.get("character", characters[0]["id"]) != characters[0]["id"]:
                    raise Damaged("a character's file has only that character's rows", table, row, "character")
        teachers = {lesson["teacher"] for lesson in (*archive["training"], *archive["mettle_purchases"])}
        for other in characters[1:]:
            if other["id"] not in teachers:
                raise Damaged("a character's file names nobody else but its teachers", "characters", other)
        for question in archive["questions"]:
            if question["kind"] != Question.Kind.FALL or question["closed"]:
                raise Damaged("a character's file has no question but an open roll to fall", "questions", question)
        characters = characters[:1]
    for character in characters:
        if character["id"] not in with_opening:
            raise Damaged("it has no row in “openings”", "characters", character)
        if (character["status"] in ACCEPTED) != (character["id"] in with_ledger):
            raise Damaged("a character has a ledger once it is accepted, and not before", "characters", character)
        if character["yours"] and character["kind"] != Character.Kind.PLAYER:
            raise Damaged("only a player's character has a player", "characters", character, "yours")


def _drafts(archive: Archive) -> None:
    templates = {"", *tables.templates(), *(row["name"] for row in archive["own_templates"])}
    for draft in archive["drafts"]:
        if draft["template"] not in templates:
            raise Damaged("the campaign has no such template", "drafts", draft, "template")


def _training(archive: Archive) -> None:
    characters, queued = archive.by_id("characters"), Counter[int]()
    for step in archive["training"]:
        if characters[step["character"]]["status"] not in ACCEPTED:
            raise Damaged("only an accepted character trains", "training", step, "character")
        if step["kind"] == Advance.LIGHTSABER and not 0 < len(step["subject"]) <= LONGEST_NAME:
            raise Damaged(f"a lightsaber's name has 1 to {LONGEST_NAME} characters", "training", step, "subject")
        queued[step["character"]] += step["state"] in ("pending", "approved")
        if queued[step["character"]] > 2 * MOST_STEPS:  # an undo can reopen steps in a full queue
            raise Damaged("its character's queue is too long", "training", step)


def _entries(archive: Archive) -> None:
    entries, steps, lengths = archive.by_id("entries"), archive.by_id("training"), Counter[int]()
    for entry in entries.values():
        character, kind = entry["character"], entry["kind"]
        lengths[character] += 1
        if entry["sequence"] != lengths[character]:
            raise Damaged(f"the next entry of its ledger is {lengths[character]}", "entries", entry, "sequence")
        if (kind == Entry.Kind.OPENING) != (entry["sequence"] == 1):
            raise Damaged("a ledger's first entry, and no other, is its opening sheet", "entries", entry, "kind")
        if (kind == Entry.Kind.UNDO) != bool(entry["undoes"]):
            raise Damaged("an undo, and no other entry, names what it undoes", "entries", entry, "undoes")
        if entry["undoes"] and not _undoes(entry, entries[entry["undoes"]]):
            raise Damaged("that is not an entry that this one could undo", "entries", entry, "undoes")
        if entry["cause"] and entry["cause"] >= entry["id"]:
            raise Damaged("a cause comes before what it brings about", "entries", entry, "cause")
        step = steps.get(entry["training"])
        if kind in (Entry.Kind.GAIN, Entry.Kind.DAYS) and not (step and step["character"] == character):
            raise Damaged("it should name a step of its own character's", "entries", entry, "training")


def _undoes(entry: Row, undone: Row) -> bool:
    earlier = undone["character"] == entry["character"] and undone["id"] < entry["id"]
    return bool(earlier and undone["kind"] not in (Entry.Kind.OPENING, Entry.Kind.UNDO))


def _lines(archive: Archive) -> None:
    with_days = {line["entry"] for line in archive["lines"] if line["currency"] == Currency.DAYS}
    for entry in archive["entries"]:
        if entry["kind"] == Entry.Kind.DAYS and entry["id"] not in with_days:
            raise Damaged("it has no row in “lines” for its days", "entries", entry)


def _moves(archive: Archive) -> None:
    moves, entries = archive.by_id("moves"), archive.by_id("entries")
    for move in moves.values():
        if move["entry"] and entries[move["entry"]]["character"] != move["character"]:
            raise Damaged("it is on another character's ledger", "moves", move, "entry")
        if move["stake"] and not move["character"]:
            raise Damaged("only a character's move has a stake", "moves", move, "stake")
        first = moves.get(move["adds_to"])
        if first and (first["id"] >= move["id"] or not (first["account"] or first["character"] == move["character"])):
            raise Damaged("it should be an earlier move of the same character's", "moves", move, "adds_to")


def _scenes(archive: Archive) -> None:
    moves = archive.by_id("moves")
    for move in moves.values():
        scene = move["scene"] or {}
        script, waiting = scene.get("script", {}), scene.get("waiting", {}).keys()
        shots = script["attack"]["shots"] if "attack" in script else ()
        targets = [key for shot in shots for key, _ in shot["targets"]] or script.get("targets", ())
        if move["waiting"] and (move["taken_back"] or not waiting or any(key not in targets for key in waiting)):
            raise Damaged("only a standing scene waits, and only for its targets", "moves", move, "waiting")
        if "user" in script and move["character"] and script["user"] != str(move["character"]):
            raise Damaged("it is another character's power", "moves", move, "scene")
        bought = (pk for ids in scene.get("inputs", {}).get("bought", {}).values() for pk in ids if pk)
        if any(moves[pk]["adds_to"] != move["id"] for pk in bought):
            raise Damaged("it has a die that was bought for another move", "moves", move, "scene")


def _last_moves(archive: Archive) -> None:
    """A die can still be bought for one, which settles its stake again."""
    moves, rolls = archive.by_id("moves"), Counter(roll["move"] for roll in archive["rolls"] if roll["terms"])
    for state in archive["states"]:
        if not (last := moves.get(state["last_move"])):
            continue
        if last["character"] != state["character"] and not last["account"]:
            raise Damaged("it is another character's move", "states", state, "last_move")
        first = moves.get(last["adds_to"], last)
        if (stake := first["stake"]) and rolls[first["id"]] and not _can_settle(stake, rolls[first["id"]]):
            raise Damaged("it doesn't fit the move's rolls", "moves", first, "stake")


def _can_settle(stake: Row, rolls: int) -> bool:
    if stake["kind"] == "power":
        return sum(map(bool, stake["terms"]["difficulties"])) <= rolls
    return stake["kind"] == "hit" or stake["condition"].get("wound") in CARE


def _parts(archive: Archive) -> None:
    seen = set()
    for part in archive["parts"]:
        if len(named := [(key, part[key]) for key in ("character", "extra", "ship") if part[key]]) != 1:
            raise Damaged("it should name one character, one extra or one ship", "parts", part)
        if (whose := (part["move"], *named)) in seen:
            raise Damaged("it repeats an earlier row", "parts", part)
        seen.add(whose)
        for key in ("before", "after"):
            if "round" not in part[key]:
                raise Damaged("it is missing", "parts", part, key, "round")


def _combatants(archive: Archive) -> None:
    fights, ships, seen = archive.by_id("fights"), archive.by_id("ships"), set()
    extras = Counter(extra["place"] for extra in archive["extras"])
    for place in archive["combatants"]:
        if sum(bool(place[key]) for key in ("character", "ship", "name")) != 1:
            raise Damaged("it should have a character, a ship or a name, and only one", "combatants", place)
        if place["name"] and not place["size"]:
            raise Damaged("extras with only a name are at least one", "combatants", place, "size")
        if place["ship"] and not ships[place["ship"]]["is_gms"]:
            raise Damaged("only a GM's ship has a place in the order", "combatants", place, "ship")
        if (whose := (place["fight"], place["character"], place["ship"], place["size"] and place["id"])) in seen:
            raise Damaged("it repeats an earlier row", "combatants", place)
        seen.add(whose)
        if extras[place["id"]] != (needed := 0 if fights[place["fight"]]["name"] else place["size"]):
            raise Damaged(f"it should have {counted(needed, 'row')} in “extras”", "combatants", place, "size")


def _crews(archive: Archive) -> None:
    ships = archive.by_id("ships")
    for state in archive["states"]:
        if state["aboard"] and ships[state["aboard"]]["is_gms"]:
            raise Damaged("nobody takes a station on a GM's ship", "states", state, "aboard")
