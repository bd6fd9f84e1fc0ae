import pytest

from exchange.formats.parsed import WrittenGear
from exchange.formats.statblocks import read
from tests.exchange.formats.statblocks.blocks import BOOK, one, skills


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("blaster (blaster rifle) 4D+2", ["blaster > blaster rifle 4D+2"]),
        ("blaster 4D (rifle 5D, pistol 6D)", ["blaster 4D", "blaster > rifle 5D", "blaster > pistol 6D"]),
        ("blaster 4D, (s) rifle 5D", ["blaster 4D", "blaster > rifle 5D"]),
        ("Blaster 4D\n  Rifle 5D\n  Pistol 6D", ["Blaster 4D", "Blaster > Rifle 5D", "Blaster > Pistol 6D"]),
        ("Blaster 4D\n  Dodge 5D", ["Blaster 4D", "Dodge 5D"]),
        ("melee combat vibroaxe 4D+1", ["melee combat > vibroaxe 4D+1"]),
        ("blaster artilery 4D, lightsaber repair 5D", ["blaster artilery 4D", "lightsaber repair 5D"]),
        ("droid programming: R2-D2 5D", ["droid programming > R2-D2 5D"]),
        ("medicine (A) 2D, surgery 1D (A)", ["(A) medicine 2D", "(A) surgery 1D"]),
        ("Blaster 4d Dodge 4D+0 Running: 5D*", ["Blaster 4D", "Dodge 4D", "Running 5D"]),
        ("whittling 4D, (A) ‹surgery›: ‹eyes›", ["whittling 4D", "(A) surgery > eyes"]),
        ("dodge, 9D, and running at 4D.", ["dodge 9D", "running 4D"]),
        ("dodge 4D, missile\nweapons: launcher 5D", ["dodge 4D", "missile weapons > launcher 5D"]),
        ("Dodge 4D, Alien Species: Ewoks 5D", ["Dodge 4D", "Alien Species > Ewoks 5D"]),
        ("deception 4D, technician 4D, fire control 4D", ["deception 4D", "technician 4D", "fire control 4D"]),
    ],
)
def test_skills_are_read_however_they_are_written(written, meant):
    character = one(f"DEXTERITY 3D\n{written}")
    assert (skills(character), character.unread) == (meant, [])


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("Vibroaxe (damage STR + 3D+1)", WrittenGear("Vibroaxe", damage="STR+3D+1")),
        ("Blade (STR+3D, difficulty: moderate)", WrittenGear("Blade", damage="STR+3D", difficulty="Moderate")),
        ("Knife — STR+1D", WrittenGear("Knife", damage="STR+1D")),
        ("Pistol: 4D", WrittenGear("Pistol", damage="4D")),
        ("Injector (4D stun damage)", WrittenGear("Injector", damage="4D stun")),
        ("5 grenades (5D/4D/3D [stun])", WrittenGear("grenades", 5, damage="5D/4D/3D stun")),
        (
            "Rifle (5D; 3–30/100/300; ammo: 50; worn)",
            WrittenGear("Rifle", 1, "", "5D", "3-30/100/300", ammo=50, notes="worn"),
        ),
        ("Plate (+2D Phys and +2 Eng)", WrittenGear("Plate", physical=6, energy=2)),
        ("Shell (+1D to resist damage)", WrittenGear("Shell", physical=3, energy=3)),
        ("Shell (+1D all attacks)", WrittenGear("Shell", physical=3, energy=3)),
        ("two eyes and one ear", WrittenGear("two eyes and one ear")),
        ("Old armor (+2D/+1D)", WrittenGear("Old armor", physical=6, energy=3)),
        ("Vest (+1D physical to torso)", WrittenGear("Vest", physical=3, notes="+1D physical to torso")),
        (
            "Suit (+1 energy, −1D to Dexterity and related skills)",
            WrittenGear("Suit", energy=1, penalties="−1D dexterity"),
        ),
        ("Scope (+1D to search, at night)", WrittenGear("Scope", notes="+1D to search, at night")),
        ("Arm (lifting at 2D)", WrittenGear("Arm", notes="lifting at 2D")),
        ("medpac x3", WrittenGear("medpac", 3)),
        ("two flares", WrittenGear("flares", 2)),
        ("10 meters of rope", WrittenGear("10 meters of rope")),
    ],
)
def test_gear_is_read_with_its_numbers(written, meant):
    character = one(f"DEXTERITY 3D\nEquipment: {written}")
    assert (character.gear, character.unread) == ([meant], [])


def test_a_label_in_a_capsules_sentence_does_not_end_it():
    capsule = "He wants one thing. Money: lots of it. Control 9D was his master's."
    character = one(f"DEXTERITY 3D\nForce Skills: Control 2D\nCapsule: {capsule} Move: 12")
    assert (character.story, character.force, character.move) == ({"background": capsule}, {"control": 6}, 12)


def test_what_a_blank_form_prints_is_no_part_of_the_story():
    character = one(
        "Physical Description:<br>Character Picture here<br>Dexterity 3D<br>Background:<br>Met a Jedi<br>. Left."
        "<br>Note:<br>Personality: Calm.<br>Note: but not in space."
    )
    assert character.story == {"background": "Met a Jedi. Left.", "personality": "Calm.\nNote: but not in space."}


def test_a_line_below_the_heading_may_give_the_species_and_type():
    nym = one("## Nym Adar\n*Rodian Bounty Hunter*\nDEXTERITY 4D\nDark Side Pts: 1   Char Pts: 14")
    assert (nym.name, nym.species, nym.template, nym.unread) == ("Nym Adar", "Rodian", "Bounty Hunter", [])
    assert (nym.dark_side_points, nym.character_points) == (1, 14)


def test_where_attributes_are_left_out_an_unknown_skills_name_may_place_it():
    character = one("All stats are 2D except: Perception 3D, holochess 4D, powersuit repair 4D, sled operation 3D")
    assert [skill.attribute for skill in character.skills] == ["perception", "technical", "mechanical"]


def test_a_bracket_that_is_never_closed_does_not_swallow_the_next_weapon():
    character = one("DEXTERITY 3D\nEquipment: Suit (+1D physical, sealed, cutter (3D), comlink")
    assert [(piece.name, piece.notes) for piece in character.gear] == [
        ("Suit", "sealed"),
        ("cutter", ""),
        ("comlink", ""),
    ]
    assert character.assumed == ["The bracket after “Suit” is never closed, so it was ended with that item."]


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        ("STRENGHT 2D\nMEC 2D\nKnowlege 2D", "STRENGHT and Knowlege were read as Strength and Knowledge."),
        ("dodge 4D+3", "4D+3 for dodge was read as 5D."),
        ("dodge 4D−1", "4D−1 for dodge was read as 3D+2."),
        ("dodge 45D", "45D for dodge is unusually high, and was kept."),
        ("dodge 450D", "450D is past the limit of 100D, so dodge was left out."),
        ("dodge 4D (3D in armor)", "Of “dodge 4D (3D in armor)”, only “dodge 4D” was read."),
        ("STRENGTH 2D (3D in armor)", "Of “STRENGTH 2D (3D in armor)”, only “STRENGTH 2D” was read."),
        ("Character Points: 2-4", "Of “Character Points: 2-4”, only “Character Points: 2” was read."),
        ("DEXTERITY 4D\nSTRENGTH 2D", "The file has Dexterity at both 3D and 4D. Kept the higher."),
        ("Move: 10\nMove: 11", "There are two values for move: 10 was kept, and 11 was not."),
        (
            "Skills: whistling +1D",
            "A code with a plus was added to its attribute, or for a specialization to its skill.",
        ),
    ],
)
def test_whatever_had_to_be_decided_is_said(lines, said):
    assert one(f"DEXTERITY 3D\n{lines}").assumed[-1] == said


@pytest.mark.parametrize(
    ("lines", "left"),
    [
        ("dodge 4D (3D in armor)", "dodge 4D (3D in armor)"),
        ("dodge 4D*\n* Only when he sees it coming, which is rare.", "Only when he sees it coming, which is rare."),
        ("dodge 4D\n217", "217"),
        ("Force Points: Varies", "Force Points: Varies"),
        ("Force Points: 1-3", "Force Points: 1-3"),
        ("Force Sensitive: Perhaps", "Force Sensitive: Perhaps"),
        ("Move: 10\nShip Name: Late Reply", "Ship Name: Late Reply"),
        ("Cost: 4,500", "Cost: 4,500"),
        ("Gear: Club (2D), rope. Often seen in bars, drunk.", "Often seen in bars, drunk."),
        ("Move: 10\n<head of the guard> <a big man> <!-- so", "<head of the guard> <a big man> <!-- so"),
        ("Sense 1D (such as Life Sense; Farseeing)", "(such as Life Sense; Farseeing)"),
        ("Force Powers: telekinesis (small things)", "telekinesis (small things)"),
        ("Gear: comlink\nHOUSE RULE: he may reroll, once", "HOUSE RULE: he may reroll, once"),
    ],
)
def test_whatever_fits_no_field_is_handed_back(lines, left):
    assert one(f"DEXTERITY 3D\n{lines}").unread == [left]


def test_a_capsule_may_speak_of_stats():
    story = "He claims DEXTERITY 9D. Move 20 paces, he says, and\nStrength is nothing.\nDEXTERITY 9D"
    oru = one(f"{BOOK}{story}")
    assert (oru.attributes, oru.move) == (one(BOOK).attributes, 10)
    assert oru.story["background"].endswith(story)


def test_a_name_that_is_split_over_lines_is_joined():
    assert one("\uf0a2 HEAVY LABOR\nDROID\nType: Big Iron \n\nLoader\nSTRENGTH 6D").name == "HEAVY LABOR DROID"


def test_a_name_that_might_be_something_else_is_pointed_out():
    _, second = read("DEXTERITY 3D\nGear:\nComlink\nRope\nDEXTERITY 2D\nSTRENGTH 2D")
    assert second.assumed == ["The line “Rope” was taken for the name."]


def test_a_relative_skill_under_the_wrong_attribute_is_pointed_out():
    character = one("KNOWLEDGE 2D\nPERCEPTION 3D\nSurvival +1D")
    assert skills(character) == ["Survival 4D"]
    assert "+1D for Survival was added to Perception, though it is a skill of Knowledge." in character.assumed


def test_a_heading_gives_up_its_number_and_its_subtitle():
    character = one("### B.2 — Ona Vey (old and tired)\n**Type:** Trader\n- DEXTERITY 3D")
    assert (character.name, character.template, character.story) == (
        "Ona Vey",
        "Trader",
        {"description": "old and tired"},
    )


@pytest.mark.parametrize("label", ["GM Notes", "GM’s notes", "Gamemaster Notes", "Secret", "GM only", "Private notes"])
def test_what_is_for_the_gm_stays_out_of_the_story_that_the_table_reads(label):
    character = one(f"DEXTERITY 3D\nCapsule: She has one secret: she sings.\n{label}: She is the traitor.")
    assert character.story == {"background": "She has one secret: she sings."}
    assert character.secrets == [f"{label}: She is the traitor."]


@pytest.mark.parametrize("struck", ["~~{}~~", "<s>{}</s>", "<DEL><b>{}</b></DEL>", "[s][i]{}[/i][/s]"])
def test_what_is_struck_through_is_not_on_the_sheet(struck):
    old, rage = struck.format("4D"), struck.format("Rage")
    character = one(f"DEXTERITY 3D\nBlaster {old} 4D+1, [s] rifle 5D\nForce Powers: {rage}, Emptiness")
    assert (skills(character)[0], character.powers) == ("Blaster 4D+1", ["Emptiness"])
    assert character.unread[:2] == ["Struck through: 4D", "Struck through: Rage"]


@pytest.mark.parametrize("gap", ["\t", " | "])
def test_a_row_of_values_under_a_row_of_headings(gap):
    rows = "Control,Sense,Alter\n3D,2D,-\nMove,Force Points,Dark Side Points,CP\n10,2,0,14".replace(",", gap)
    read = one(f"DEXTERITY 3D\n{rows}")
    assert (read.force, read.unread) == ({"control": 9, "sense": 6}, [])
    assert (read.move, read.force_points, read.dark_side_points, read.character_points) == (10, 2, 0, 14)


@pytest.mark.parametrize(
    ("written", "powers", "told"),
    [
        ("Dark Side Powers: Rage, Force Lightning", ["Rage", "Force Lightning"], "heading “Dark Side Powers”"),
        ("Sith powers: Waves of darkness", ["Waves of darkness"], "heading “Sith powers”"),
        ("Next to learn:\nTelekinesis", ["Telekinesis"], "heading “Next to learn”"),
        ("Telekinesis (not yet learned)", ["Telekinesis"], "as a power that is known"),
        ("Ward: He is immune to telekinesis, affect mind, rage", [], "Ward: He is immune"),
        ("[ ] Telekinesis\n[x] Life sense\n☐ Rage\n☑ Emptiness", ["Life sense", "Emptiness"], "☐ Rage"),
    ],
)
def test_no_power_is_given_or_lost_in_silence(written, powers, told):
    character = one(f"DEXTERITY 3D\nForce Powers: Concentration\n{written}")
    assert character.powers == ["Concentration", *powers]
    assert told in " ".join(character.assumed + character.unread)


def test_a_code_in_brackets_is_no_specialization():
    character = one("DEXTERITY 3D\nDodge (+2D) 5D")
    assert (skills(character), character.unread) == (["Dodge 5D"], ["Dodge (+2D) 5D"])


def test_a_number_that_begins_a_name_is_no_count():
    gear = one("DEXTERITY 3D\nEquipment: 434 DeathHammer (5D+1), 250 credits in debt, 20 darts, 12x flare").gear
    meant = [("434 DeathHammer", 1), ("250 credits in debt", 1), ("darts", 20), ("flare", 12)]
    assert [(piece.name, piece.quantity) for piece in gear] == meant
