import pytest
from django.core.exceptions import PermissionDenied
from django.urls import reverse

from campaigns.models import Campaign
from campaigns.refusal import Code, Refusal
from characters.creation.numbers import Numbers
from characters.house_rules.table_forms import SpeciesForm, TemplateForm
from characters.house_rules.tables import CampaignTables, OwnTable
from characters.models import Character, Draft, Opening
from characters.rules.rulebook import default_rulebook, rulebook, templates
from d6.build import Choice
from d6.dice import DIE
from d6.skills import Skill
from d6.stats import FORCE_SENSITIVE, Kind, Stat
from d6.training import Advance, Step
from powers import tables
from tests.cast import cp, fresh, pip, skill
from tests.refusals import refused


@pytest.fixture
def own(table):
    return CampaignTables(table.campaign)


def row(table, of, **changes):
    return next(row for row in tables.rows(table) if row["name"] == of) | changes


def as_shown(form):
    return {bound.name: bound.value() for bound in form}


def test_every_built_in_row_comes_back_from_its_form_unchanged():
    book = default_rulebook()
    for species in tables.species().values():
        form = SpeciesForm(as_shown(SpeciesForm(None, species)), species)
        assert form.is_valid(), form.errors
        assert tables.read_species(form.row) == species
    for template in tables.templates().values():
        form = TemplateForm(as_shown(TemplateForm(None, template, book)), template, book)
        assert form.is_valid(), form.errors
        assert tables.read_template(form.row) == template


def test_a_correction_holds_for_one_campaign_and_can_be_taken_back(table, own):
    elsewhere = Campaign.objects.start(by=table.gm, name="Core")
    ana = table.character(move=12, cp=50)
    own.save_species(row("species", "Human", move="10/14"), by=table.gm)
    assert (table.ask(ana, Step(Advance.MOVE)).end, rulebook(elsewhere).species["Human"].move.high) == (13, 12)
    own.remove(OwnTable.SPECIES, "Human", by=table.gm)
    assert rulebook(table.campaign).species == tables.species()
    assert table.campaign.events.first().text == "The GM went back to the built-in species Human."


def test_only_a_gm_changes_the_tables(table, own):
    with pytest.raises(PermissionDenied):
        own.save_skill("cooking", "knowledge", by=table.player)


def test_an_added_species_and_template_make_characters_and_stay_while_they_are_used(table, own):
    own.save_species(row("species", "Human", name="Miraluka"), by=table.gm)
    own.save_template(row("templates", "Kid", name="Seer", species="Miraluka", credits="7"), by=table.gm)
    draft = Draft.objects.start(table.campaign, by=table.player, template="Seer")
    assert (draft.creation().species.name, draft.creation().points["credits"]) == ("Miraluka", 7)
    with pytest.raises(Refusal, match="a draft of player's and the template Seer"):
        own.remove(OwnTable.SPECIES, "Miraluka", by=table.gm)
    with pytest.raises(Refusal, match="a draft of player's"):
        own.remove(OwnTable.TEMPLATE, "Seer", by=table.gm)
    draft.send({"name": "Visas"}, by=table.player).opening.accept(by=table.gm)
    own.remove(OwnTable.TEMPLATE, "Seer", by=table.gm)
    with refused(Code.IN_USE, "Visas's sheet"):
        own.remove(OwnTable.SPECIES, "Miraluka", by=table.gm)
    assert templates(table.campaign) == tables.templates()


def test_a_rediscovered_force_skill_is_entered_bought_and_trained(table, own, signed_in):
    address = reverse("campaign_skill", args=[table.campaign.pk])
    assert signed_in(table.gm).post(address, {"name": "Far  Sight", "attribute": "force"}).status_code == 302
    far_sight = Stat(Kind.FORCE, "far sight")
    master = Numbers({far_sight: 5 * DIE, FORCE_SENSITIVE: 1})
    ana = table.character(cp=10)
    teacher = Opening.objects.enter(
        table.campaign, master, {"name": "Oren"}, by=table.gm, kind=Character.Kind.GM, students=[ana]
    )
    table.approved(ana, pip("far sight"), teacher)
    table.downtime(7)
    assert (ana.sheet()[far_sight], cp(ana)) == (DIE, 0)
    draft = Draft.objects.start(table.campaign, by=table.player, species="Human")
    draft.choose(Choice(Kind.FORCE, "far sight", 1), by=table.player)
    assert draft.creation().sheet[far_sight] == DIE
    with pytest.raises(Refusal, match="Ana's sheet, Oren's sheet and a draft of player's, so it can't be removed"):
        own.remove(OwnTable.SKILL, "far sight", by=table.gm)


def test_an_added_advanced_skill_needs_its_prerequisite(table, own):
    own.save_skill("search and rescue", "perception", by=table.gm)
    needs = "con 2D and search and rescue 4D+1 or first aid 4D"
    own.save_skill("triage", "technical", advanced=True, needs=needs, by=table.gm)
    with pytest.raises(Refusal, match=r"needs search and rescue 4D\+1 or first aid 4D"):
        table.ask(table.character(cp=10), Step(Advance.ADVANCED, "triage"))


def in_a_draft(table, choice):
    Draft.objects.start(table.campaign, by=table.player, species="Human").choose(choice, by=table.player)


@pytest.mark.parametrize(
    "use",
    [
        lambda table: table.character(skills={"con": "4D"}),
        lambda table: table.character(skills={"con: fast talk": "4D"}),
        lambda table: table.submitted(skills={"con": "4D"}),
        lambda table: table.ask(table.character(cp=9), skill("con")),
        lambda table: in_a_draft(table, Choice(Kind.SKILL, "con", 1)),
        lambda table: in_a_draft(table, Choice(Kind.SPECIALIZATION, "con: fast talk", 1)),
    ],
    ids=["sheet", "specialization", "opening", "queue", "draft", "draft's specialization"],
)
def test_a_skill_in_use_can_move_but_not_become_advanced(table, own, use):
    use(table)
    own.save_skill("con", "knowledge", by=table.gm)
    with pytest.raises(Refusal, match=r"Con is used by .* so it can't become advanced"):
        own.save_skill("con", "knowledge", advanced=True, by=table.gm)
    assert rulebook(table.campaign).skills["con"] == Skill("con", "knowledge")


@pytest.mark.parametrize(("entered", "name"), [("character", "con"), ("character", "con: lies"), ("submitted", "con")])
def test_a_skill_cannot_move_under_an_attribute_that_is_above_it(table, own, entered, name):
    getattr(table, entered)(knowledge="4D", technical="3D+1", skills={name: "3D+1"})
    with refused(Code.IN_USE):
        own.save_skill("con", "knowledge", by=table.gm)
    own.save_skill("con", "technical", by=table.gm)


def test_going_back_to_a_built_in_skill_strands_nobody(table, own):
    own.save_skill("medicine", "technical", by=table.gm)
    in_a_draft(table, Choice(Kind.SKILL, "medicine", 1))
    with pytest.raises(Refusal, match="can't become advanced"):
        own.remove(OwnTable.SKILL, "medicine", by=table.gm)


def test_a_skill_that_a_waiting_sheet_brings_can_only_be_added_as_it_is_there(table, own):
    numbers = Numbers({Stat(Kind.SKILL, "cooking"): 9}, own_skills=(Skill("cooking", "knowledge"),))
    Opening.objects.enter(table.campaign, numbers, {"name": "Ana"}, by=table.player)
    with pytest.raises(Refusal, match="can't become a Force skill"):
        own.save_skill("cooking", "force", by=table.gm)
    own.save_skill("cooking", "technical", by=table.gm)
    assert rulebook(table.campaign).skills["cooking"].attribute == "technical"


def test_a_change_settles_the_queues(table, own):
    ana = table.character(cp=20, skills={"first aid": "5D"})
    training = table.approved(ana, skill("medicine"))
    own.save_skill("medicine", "technical", advanced=True, needs="first aid 6D", by=table.gm)
    assert (fresh(training).state, cp(ana)) == ("pending", 20)


def test_a_prerequisite_stays_while_a_skill_rests_on_it(table, own):
    own.save_skill("cooking", "knowledge", by=table.gm)
    own.save_skill("cuisine", "knowledge", advanced=True, needs="cooking 5D", by=table.gm)
    with pytest.raises(Refusal, match="prerequisites of cuisine"):
        own.remove(OwnTable.SKILL, "cooking", by=table.gm)
    with pytest.raises(Refusal, match="prerequisites of cooking and cuisine"):
        own.save_skill("cooking", "knowledge", advanced=True, needs="cuisine 1D", by=table.gm)


@pytest.mark.parametrize(
    ("typed", "field", "words"),
    [
        ({"name": "Dodge", "attribute": "force"}, "attribute", "is an ordinary skill"),
        ({"name": "dodge"}, "name", "already"),
        ({"name": "climbing jumping", "attribute": "force"}, "name", "already"),
        ({"name": "sense"}, "name", "on every sheet"),
        ({"name": "sense.", "attribute": "force"}, "name", "on every sheet"),
        ({"name": "sensitive", "attribute": "force"}, "name", "on every sheet"),
        ({"name": "a: b"}, "name", "no commas, colons"),
        ({"attribute": "force", "advanced": "on"}, "advanced", "be advanced"),
        ({"needs": "con 4D"}, "needs", "Only an advanced skill"),
        ({"advanced": "on", "needs": "con"}, "needs", "a skill and a code"),
        ({"advanced": "on", "needs": "conn 4D"}, "needs", "no skill called “conn”"),
        ({"advanced": "on", "needs": "3 of: con; hide at 4D"}, "needs", "Nobody could"),
    ],
)
def test_a_skill_that_makes_no_sense_is_refused_beside_its_field(table, signed_in, typed, field, words):
    address = reverse("campaign_skill", args=[table.campaign.pk])
    response = signed_in(table.gm).post(address, {"name": "cooking", "attribute": "knowledge"} | typed)
    assert (response.status_code, table.campaign.own_skills.count()) == (422, 0)
    assert words in response.text.partition(f'id="id_{field}_error"')[2].partition("</p>")[0]


def test_the_rulebook_takes_no_query_once_it_is_cached(table, own, django_assert_num_queries):
    for name in ("Miraluka", "Selkath"):
        own.save_species(row("species", "Human", name=name), by=table.gm)
        own.save_skill(f"{name.lower()} lore", "knowledge", by=table.gm)
    rulebook(table.campaign)
    with django_assert_num_queries(0):
        assert "selkath lore" in rulebook(table.campaign).skills
