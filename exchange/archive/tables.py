"""What a file carries. A test fails on any other model or field, until it is given the reason to leave that out.

A table's name and its fields' names (less `raw_`) are the format's. See `upgrades` before changing either.
"""

from typing import Any

from django.db.models import Q

from campaigns import models as campaigns
from campaigns.games import GameName
from characters import models as characters
from d6.gear import SCALES
from d6.ships import ARCS
from d6.training import Advance, Rule
from exchange.archive import shapes
from exchange.archive.codecs import BoughtDice, Link, Patch, Picture, Yours
from exchange.archive.scenes import StoredScene
from exchange.archive.shapes import DAY, FACES, FLAG, NAME, RATING, SCALE, keyed, many, number, one_of, text
from exchange.archive.table import Table, only_in
from exchange.library.models import MOST_ENTRIES, LibraryEntry
from mettle import models as mettle
from mettle.models.house_rules import HIGHEST_PRICE
from play import models as play
from play.models.fight import MOST_EXTRAS
from play.models.state import Station
from powers.models import OwnPower

GEAR = "character name notes price purchase"
LAST_HIT = {"last_hit": Any, "hit_roll": Any}  # they only let it be taken back

# fmt: off
CAMPAIGN = Table(
    "campaign", campaigns.Campaign, "name game solo created_at", day=number(least=1),
    house_rules=shapes.HOUSE_RULES, campaign="pk", campaign_only="solo created_at day house_rules",
)

# A character takes along those of these rows that it needs.
OWN_RULES = (
    Table("own_skills", characters.OwnSkill, "name attribute advanced", needs=shapes.NEEDS,
          campaign="campaign", most=20_000),
    Table("own_species", characters.OwnSpecies, "name", row=shapes.SPECIES, campaign="campaign", most=1000),
    Table("own_powers", OwnPower, "name is_own secret hidden", patch=Patch(), campaign="campaign", most=1000),
)

SHARED = (
    Table("adventures", campaigns.Adventure, "number title summary started_on ended_on", campaign="campaign"),
    Table("chronicle", campaigns.Event, "kind text adventure actor day days created_at",
          day=DAY, days=shapes.SIGNED, campaign="campaign"),
    Table("characters", characters.Character, "name kind status template species past_teachers player_name arrived_at"
          " first_student", owner=Yours(), used_skills=many(NAME), cleared_skills=many(NAME), tags=many(NAME, 100),
          campaign_only="cleared_skills arrived_at tags", campaign="campaign", character="pk", most=20_000),
    Table("stats", characters.StatValue, "character kind name", kind=shapes.STAT_KIND, value=number(10_000, least=1),
          character="character"),
    Table("balances", characters.Balance, "character currency amount", character="character"),
    Table("profiles", characters.Profile, "character quote description personality background objectives connections"
          " abilities kin introduction midichlorians count_is_secret gm_notes", character="character"),
    Table("private_notes", characters.PrivateNote, "character text", character="character",
          only=lambda member: Q(author=member.user), importer="author"),
    Table("openings", characters.Opening, "character revision note", raw_numbers=shapes.NUMBERS,
          raw_under_way=shapes.UNDER_WAY, broken_limits=many(text()), remarks=many(text()),
          character="character"),
    Table("apprenticeships", characters.Apprenticeship, "teacher student state", began_on=DAY, ended_on=DAY,
          campaign="student__campaign"),
    Table("teacher_searches", characters.TeacherSearch, "character wish", character="character"),
    Table("entries", characters.Entry, "character sequence kind summary reason actor created_at day adventure"
          " elsewhere training event undoes cause days_atoned", day=DAY, raw_changes=shapes.CHANGES,
          character="character", campaign_only="day adventure event"),
    Table("lines", characters.Line, "entry currency amount balance", character="entry__character"),
    Table("notices", campaigns.Notice, "text seen created_at", url=Link(), campaign="member__campaign",
          only=lambda member: Q(member=member), importer="member"),
    Table("portraits", characters.Portrait, "character", digest=shapes.DIGEST, image=Picture(),
          character="character", most=20_000),
)

D6 = only_in(
    GameName.D6,
    *OWN_RULES,
    Table("own_templates", characters.OwnTemplate, "name", row=shapes.TEMPLATE, campaign="campaign", most=1000),
    Table("library", LibraryEntry, "kind name summary price", tags=many(NAME, 100), remarks=many(text()),
          raw_written=shapes.LIBRARY_ENTRY, campaign="campaign", most=MOST_ENTRIES),
    Table("weapons", characters.Weapon, f"{GEAR} skill ammo colour", raw_damage=shapes.DAMAGE,
          raw_ranges=shapes.RANGES, difficulty=shapes.LEVEL, character="character"),
    Table("armor", characters.Armor, f"{GEAR} physical energy worn", penalties=keyed(shapes.ATTRIBUTE, RATING),
          character="character"),
    Table("items", characters.Item, f"{GEAR} quantity", character="character"),
    Table("drafts", characters.Draft, "name player_name template whose opening", raw_build=shapes.BUILD,
          campaign="author__campaign", only=lambda member: Q(author=member) | ~Q(opening=None), importer="author"),
    Table("plans", characters.PinnedPlan, "character needed", powers=many(NAME), skills=keyed(NAME, number(300)),
          character="character"),
    Table("training", characters.Training, "character teacher state kind subject power rush used pick_chosen plea"
          " position revision character_points days shortest start end inherited note darkens_teacher paused"
          " behind_attribute days_done held_days finished_in created_at colour short months weapon parts",
          kind=one_of(Advance), start=RATING,
          end=RATING, inherited=RATING, paid_under=shapes.PAID_UNDER, waived=many(one_of(Rule)),
          newly_held=shapes.NEWLY_HELD, character="character", campaign_only="finished_in newly_held"),
    Table("lesson_notes", characters.LessonNote, "lesson voice text", character="lesson__character"),
    Table("moves", play.Move, "character actor summary entry adds_to taken_back ended_round waiting",
          outcome=many(text()), before=shapes.CONDITION, after=shapes.CONDITION, stake=shapes.STAKE,
          account=shapes.ACCOUNT, scene=StoredScene(), campaign="campaign"),
    Table("rolls", play.Roll, "who label move actor created_at round secret taken_back difficulty lure"
          " most_character_points removes first_thrown_at", terms=shapes.TERMS, plain=FACES, wild=FACES,
          bought=BoughtDice(), returned=many(FACES), outcome=many(text()), campaign="campaign"),
    Table("states", play.State, "character last_move aboard", raw_condition=shapes.CONDITION,
          stations=many(one_of(Station)), campaign="character__campaign"),
    Table("questions", play.Question, "character kind text points move cause die closed", character="character",
          campaign_only="move", of_character=Q(kind=play.Question.Kind.FALL, closed=False)),
    Table("fights", play.Fight, "name round follows", campaign="campaign", most=1000),
    Table("combatants", play.Combatant, "fight character ship hidden friendly order initiative precedence roll"
          " name perception strength dexterity damage energy_armor physical_armor",
          size=number(MOST_EXTRAS), campaign="fight__campaign", most=20_000,
          formerly={"acted": FLAG, "injuries": many(shapes.CONDITION, MOST_EXTRAS), **LAST_HIT}),
    Table("extras", play.Extra, "place number", raw_condition=shapes.CONDITION, campaign="place__fight__campaign",
          most=20_000),
    Table("ships", play.Ship, "name craft scale skill maneuverability hull shields notes gm_notes is_gms piloting"
          " gunnery shielding", scale=SCALE, arcs=many(one_of(ARCS), len(ARCS)), raw_condition=shapes.CONDITION,
          campaign="campaign", most=1000, formerly={"wear": shapes.WEAR, **LAST_HIT}),
    Table("ship_weapons", play.ShipWeapon, "ship name skill scale fire_control damage notes ion",
          scale=one_of(["", *SCALES]), campaign="ship__campaign", formerly={"working": FLAG}),
    Table("parts", play.Part, "move character extra ship", before=shapes.CONDITION, after=shapes.CONDITION,
          skills=many(NAME), campaign="move__campaign"),
)

METTLE = only_in(
    GameName.METTLE,
    Table("mettle_rules", mettle.HouseRules, "automatic_approval", xp_price=number(HIGHEST_PRICE, least=1),
          campaign="campaign", most=1),
    Table("mettle_purchases", mettle.Purchase, "character teacher kind name rank price entry created_at",
          kind=one_of(["talent", "speciality", "spell"]), rank=RATING, character="character"),
    Table("mettle_rolls", mettle.Roll, "who label actor created_at secret taken_back", sides=shapes.SIDES,
          campaign="campaign"),
)
# fmt: on

TABLES = (*SHARED, *D6, *METTLE)
