import json
import tracemalloc

import pytest
from django.core.exceptions import PermissionDenied

from campaigns import batch
from campaigns.refusal import Code, Refusal
from characters.audit import faults
from characters.calendar.calendar import Calendar
from characters.history.almanac import Almanac
from characters.history.lineage import Lineage
from characters.history.past_sheet import PastSheet
from characters.history.timeline import Timeline
from characters.house_rules.powers import CampaignPowers
from characters.house_rules.tables import CampaignTables
from characters.models import Character, Currency, Entry, Opening, PinnedPlan, PrivateNote
from characters.plans.outlook import usual_award
from characters.rules.rulebook import rulebook
from characters.sheet.secrets import Secrets
from characters.training.lookahead import Hold
from characters.training.models import Queue
from characters.undo import undoing
from exchange.archive.document import Damaged
from exchange.archive.models import Arrival
from exchange.archive.reading import read
from exchange.printing.ledger import ledger_rows
from play.moves.dark_side import call_on_the_dark_side, difficulties_of_a_call
from tests.cast import cp, fresh, pip, rating
from tests.characters.own_powers import add_power, values
from tests.exchange.archive.scenes import brought_in, exported_character
from tests.refusals import refused


@pytest.fixture
def file(table, jedi):
    return exported_character(jedi, table.player)


@pytest.fixture
def bring(table, file, core):
    return lambda data=file: brought_in(data, core, by=table.player, gm=table.outsider)


@pytest.fixture
def waiting(table, file, core):
    arrival = Arrival.objects.receive(read(file), by=table.player, campaign=core)
    arrival.ask(by=table.player)
    return arrival


def remarks(file, campaign, by):
    with Arrival.objects.receive(read(json.dumps(file).encode()), by=by, campaign=campaign).dry_run() as dry_run:
        return " ".join(dry_run.remarks)


def test_a_character_comes_out_the_same_after_a_move(table, file, bring):
    before, after = json.loads(file), json.loads(exported_character(bring(), table.player))
    assert (before.pop("campaign")["name"], after.pop("campaign")["name"]) == ("Outer Rim", "Core Worlds")
    assert after == before


def test_a_character_whose_opening_lists_no_stats_can_be_exported_again(table, file, bring):
    edited = json.loads(file)
    del edited["openings"][0]["numbers"]["stats"]
    assert exported_character(bring(json.dumps(edited).encode()), table.player)


def test_a_players_file_has_only_what_the_player_sees(table, jedi, file):
    secrets = ("The GM's twist", "The GM's own reminder", "12345", "Night Step", "an ambush", "Pell", "Affect Mind")
    assert [secret for secret in secrets if secret in file.decode()] == []
    assert "own suspicion" in file.decode()
    gms = exported_character(jedi, table.gm).decode()
    assert [secret in gms for secret in ("The GM's twist", "12345", "own suspicion")] == [True, True, False]


def test_a_power_that_was_found_does_not_give_away_the_secret_that_it_requires(table):
    add_power(table, "Night Leap", "Night Step", secret=True)
    file = exported_character(table.character(control="2D", powers=["Night Leap"]), table.player)
    assert [power["name"] for power in json.loads(file)["own_powers"]] == ["Night Leap"]
    assert b"Night Step" not in file


def test_checking_a_long_ledger_takes_little_more_memory_than_its_file(table):
    ana = table.character()
    with ana.changing(table.gm), batch.collect():
        for _ in range(1000):
            Entry.objects.record(ana, Entry.Kind.CREDITS, "Paid", by=table.gm, amounts={Currency.CREDITS: 1})
    tracemalloc.start()
    try:
        assert faults(fresh(ana)) == []
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 3 * len(exported_character(ana, table.player))


def test_only_its_player_or_a_gm_exports_a_character(table):
    with pytest.raises(PermissionDenied):
        exported_character(table.character(), table.other)
    with refused(Code.NOT_ACCEPTED):
        exported_character(table.submitted(), table.player)


def test_it_brings_the_own_rules_that_it_needs_and_no_house_rule(core, bring):
    bring()
    assert [skill.name for skill in core.own_skills.all()] == ["pod design", "pod repair", "podracing"]
    assert [power.name for power in core.own_powers.all()] == ["Kindle", "Quench"]
    assert [species.name for species in core.own_species.all()] == ["Vodran Drifter"]


def test_where_both_campaigns_have_a_rule_the_new_ones_stands(table, core, waiting):
    CampaignPowers(core).add("Quench", values(summary="Ours."), by=table.outsider, secret=True)
    with waiting.dry_run() as dry_run:
        assert "This campaign has Quench too. Its rules apply, and not those in the file." in dry_run.remarks
        assert "As the party's, this character would give away the secret of Quench." in dry_run.remarks
    waiting.accept(by=table.outsider)
    assert rulebook(core).powers["Quench"].summary == "Ours."


def test_a_skill_that_is_of_another_kind_here_is_refused(table, core, bring):
    CampaignTables(core).save_skill("podracing", "mechanical", advanced=True, by=table.outsider)
    with pytest.raises(Refusal, match="has podracing, which this campaign lacks, or has as another kind"):
        bring()


def test_a_players_import_changes_nothing_until_the_gm_accepts(table, core, waiting):
    assert (core.characters.count(), core.own_powers.count(), core.member(table.outsider).notices.count()) == (0, 0, 1)
    with pytest.raises(PermissionDenied):
        waiting.accept(by=table.player)
    character = Arrival.objects.get().accept(by=table.outsider)
    assert (character.owner.user, character.is_active) == (table.player, True)
    assert [note.author for note in PrivateNote.objects.filter(character=character)] == [table.player]
    with refused(Code.STALE):
        waiting.accept(by=table.outsider)


def test_a_declined_character_is_gone_and_its_player_hears_why(table, core, waiting):
    waiting.decline(by=table.outsider, reason="Too strong.")
    assert str(core.member(table.player).notices.get()) == "The GM declined to bring in Kira Sunward: Too strong."
    assert not Arrival.objects.exists()


def test_a_player_brings_in_no_gm_notes_and_no_gm_character(table, jedi, bring):
    profile = bring(exported_character(jedi, table.gm)).profile
    assert (profile.gm_notes, profile.midichlorians, profile.count_is_secret) == ("", None, False)
    with refused(Code.NEEDS_GM):
        bring(exported_character(table.campaign.characters.get(name="Master Ilse"), table.gm))


def test_a_gm_can_keep_an_imported_sheet_for_its_player(table, file, core):
    character = brought_in(file, core, by=table.outsider, gm=table.outsider, kept=True)
    assert (character.owner, character.player_name) == (None, "player")
    assert read(file)["private_notes"]
    assert not PrivateNote.objects.filter(character=character).exists()


def test_its_entries_are_dated_on_arrival_and_say_when_they_were_written(table, jedi, core, bring):
    Calendar(core).grant_downtime(3, by=table.outsider)
    adventure = Calendar(core).start_adventure(by=table.outsider)
    copy = bring()
    assert {(entry.day, entry.adventure) for entry in copy.entries.all()} == {(4, adventure)}
    assert copy.entries.first().elsewhere == "Outer Rim, day 1"
    assert copy.entries.last().elsewhere == "Outer Rim, adventure 2, day 14"
    assert [entry.created_at for entry in copy.entries.all()] == [entry.created_at for entry in jedi.entries.all()]
    assert PastSheet(copy, adventure, rulebook(core), Secrets()).sheet == jedi.sheet()


def test_its_history_moves_with_a_correction_of_the_calendar_that_it_arrived_on(table, file, core, bring):
    calendar, gm = Calendar(core), table.outsider
    adventure = calendar.start_adventure(by=gm)
    calendar.end_adventure(by=gm, took=9)
    copy = bring()
    calendar.correct_adventure(adventure, by=gm, title="", took=2)
    almanac = Almanac(fresh(core))
    assert {moment.day for moment in Timeline(copy, almanac).moments} == {3}
    assert {lesson.day for tie in Lineage(copy, core.member(gm), almanac).teachers[0] for lesson in tie.lessons} == {3}


def test_its_teacher_comes_in_name_only_and_stays_in_its_lineage(table, core, bring):
    copy = bring()
    teacher = core.characters.get(name="Master Ilse")
    assert (teacher.status, teacher.sheet().stats) == (Character.Status.RETIRED, {})
    lineage = Lineage(copy, core.member(table.player), Almanac(core))
    assert [(tie.teacher.name, tie.powers) for tie in lineage.teachers[0]] == [
        ("Maru", []),
        ("Master Ilse", ["Life Detection"]),
    ]


def test_training_under_way_waits_for_a_new_teacher_and_keeps_its_days(table, core, bring):
    copy = bring()
    step = copy.trainings.get(state="approved")
    done = step.days_done
    assert done
    assert Queue(copy).hold_on(step) == Hold.TEACHER
    table.campaign, table.gm = core, table.outsider
    step.change_teacher(table.teacher(copy), by=table.player)
    Calendar(core).grant_downtime(step.days - done, by=table.outsider)
    assert rating(copy, "control") == "4D+1"


def test_a_dark_side_point_for_teaching_someone_who_stays_behind_comes_along(table, core):
    ana, bo = table.character(control="4D", powers=["Concentration"]), table.character("Bo", by=table.gm, cp=30, dsp=1)
    ana.mentorships.arrange(teacher=ana, student=bo, by=table.gm).consent(by=table.player)
    table.ask(bo, pip("control", "Concentration"), ana)
    table.calendar.end_adventure(by=table.gm, downtime=30)
    copy = brought_in(exported_character(ana, table.player), core, by=table.player, gm=table.outsider)
    undoing.undo(copy.entries.get(kind=Entry.Kind.TEACHERS_DSP), by=table.outsider)
    assert (ana.balances()["dsp"], copy.balances()["dsp"]) == (1, 0)


@pytest.fixture
def tempted(table):
    """Her roll to fall is open, so 7 CP are withheld."""
    ana = table.character(dsp=1)
    Entry.objects.adjust(ana, {Currency.DSP: 1}, by=table.gm, reason="Anger.")
    table.award({ana: 7})
    return ana


@pytest.mark.parametrize(("rolled", "falls", "paid"), [(False, False, 7), (True, True, 0)])
def test_a_roll_to_fall_comes_along_with_the_award_that_waits_for_it(table, tempted, bring, rolled, falls, paid):
    if rolled:
        tempted.questions.get().roll_to_fall(by=table.player, face=1)
    tempted.questions.create(kind="lure", text="The GM's doubt", points=1)
    copy = bring(exported_character(tempted, table.player))
    assert (cp(copy), copy.balances()[Currency.WITHHELD], copy.questions.get().awaits_a_roll) == (0, 7, not rolled)
    copy.questions.get().answer(falls, by=table.outsider)
    assert (cp(copy), copy.balances()[Currency.WITHHELD], copy.sheet().fallen) == (paid, 0, falls)


def test_the_gm_is_told_of_a_roll_to_fall_and_of_one_that_was_edited_out(table, tempted, core):
    file = json.loads(exported_character(tempted, table.player))
    assert "A roll to fall comes along, for you to settle: Ana reached 2 DSP" in remarks(file, core, table.player)
    file["questions"][0]["kind"] = "lure"
    with pytest.raises(Damaged, match="no question but an open roll to fall"):
        remarks(file, core, table.player)
    del file["questions"]
    assert "7 CP withheld for a roll to fall that the file lacks" in remarks(file, core, table.player)


def test_a_newcomers_past_is_no_part_of_the_adventure_that_it_arrives_in(table, core, bring):
    table.calendar.end_adventure(by=table.gm)
    ana = table.character(control="3D")
    call_on_the_dark_side(ana, by=table.gm, using="control", means_harm=True, total=1)
    table.adventure(awards={ana: 7}, downtime=30)
    file = exported_character(ana, table.player)
    warning = "It brings 30 unused days, and can train in them although Adventure 1 is running."
    assert "unused" not in remarks(json.loads(file), core, table.player)
    Calendar(core).start_adventure(by=table.outsider)
    assert warning in remarks(json.loads(file), core, table.player)
    copy = bring(file)
    assert (difficulties_of_a_call(copy, copy.sheet())[True], usual_award(core)) == (8, None)
    headings, *_, last = ledger_rows(copy, copy.campaign.member(table.player))
    assert last[headings.index("Written elsewhere")] == "Outer Rim, adventure 3, day 14"


def test_imported_entries_can_be_undone_and_leave_this_calendar_alone(table, jedi, core, bring):
    copy = bring()
    while entry := copy.entries.standing().exclude(kind=Entry.Kind.OPENING).first():
        undoing.undo(entry, by=table.outsider)
    assert (rating(copy, "sense"), cp(copy), fresh(core).day) == ("3D", 90, 1)


def test_no_imported_entry_can_pass_for_one_of_this_campaigns(file, bring):
    edited = json.loads(file)
    del edited["entries"][0]["elsewhere"]
    assert bring(json.dumps(edited).encode()).entries.first().elsewhere == "Outer Rim"


def test_the_gm_is_told_of_terms_that_no_line_of_the_ledger_shows(table, core, file):
    edited = json.loads(file)
    [step] = [step for step in edited["training"] if step["state"] == "approved"]
    step |= {"days": 1, "power": "Accelerate Another's Healing", "waived": ["prerequisite"]}
    step["paid_under"]["pick_per_skill"] ^= True
    warnings = ("Its price in the file is", "It is let off these rules", "another table's house rule")
    honest, doctored = remarks(json.loads(file), core, table.player), remarks(edited, core, table.player)
    assert [(words in honest, words in doctored) for words in warnings] == [(False, True)] * 3


def test_a_sheet_that_was_the_gms_does_not_take_its_hidden_past_to_its_player(table, jedi):
    own_powers = [["Night Step", ["sense"], "Hidden rules"]]
    numbers = jedi.opening.raw_numbers | {"own_powers": own_powers}
    Opening.objects.filter(character=jedi).update(note="Hidden note", remarks=["Hidden remark"], raw_numbers=numbers)
    PinnedPlan.objects.filter(character=jedi).update(powers=["Life Sense", "Night Step"])
    counts = [
        (file.count(b"Hidden"), file.count(b"Night Step"))
        for file in (exported_character(jedi, table.gm), exported_character(jedi, table.player))
    ]
    assert counts == [(3, 2), (0, 0)]
