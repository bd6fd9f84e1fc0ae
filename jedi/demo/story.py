"""Three adventures of the demo campaign."""

from campaigns.models import Campaign, Invitation, Role, User
from characters.calendar.calendar import Calendar
from characters.creation.numbers import Numbers
from characters.models import Apprenticeship, Character, Currency, Entry, Opening, Training
from characters.plans.models import PinnedPlan
from characters.training import used_skills
from characters.undo import undoing
from d6.checks import Check
from d6.planner import Goal
from d6.stats import Kind, Stat
from d6.training import Advance, Step
from d6.wounds import Harm
from jedi.demo import cast, path, ship
from jedi.demo.belongings import furnish
from jedi.demo.teachers import introduce_teachers
from play.moves import rolling, wounds

CAMPAIGN = "Embers of the Outer Rim"


def play(gm: User, *players: User) -> None:
    campaign = Campaign.objects.start(by=gm, name=CAMPAIGN)
    invitation = Invitation.objects.to_campaign(campaign, by=gm, role=Role.PLAYER)
    for player in players:
        invitation.accept(player)
    invitation.revoke(by=gm)

    def joins(player: User, numbers: Numbers, **details: str) -> Character:
        character = Opening.objects.enter(campaign, numbers, details, by=player)
        character.opening.accept(by=gm)
        return Character.objects.get(pk=character.pk)

    def appears(name: str, numbers: Numbers, kind: Character.Kind, *students: Character) -> Character:
        return Opening.objects.enter(campaign, numbers, {"name": name}, by=gm, kind=kind, students=students)

    def asks(student: Character, step: Step, teacher: Character | None = None, *, approved: bool = True) -> None:
        training = Training.objects.request(
            student, step, teacher=teacher, by=student.owner.user if student.owner else gm
        )
        if approved and student.owner:
            training.approve(by=gm)

    tessa = joins(
        players[0],
        cast.TESSA,
        name="Tessa Vhorn",
        template="Young Jedi",
        species="Human",
        past_teachers="Old Maru of Dantooine",
    )
    joran = joins(players[1], cast.JORAN, name="Joran Mek", template="Minor Jedi", species="Zabrak")
    brix = joins(players[2], cast.BRIX, name="Brix Callo", template="Smuggler", species="Human")
    hurrak = Opening.objects.enter(campaign, cast.HURRAK, {"name": "Hurrak", "species": "Wookiee"}, by=gm, kept=True)
    master = appears("Master Oren Dace", cast.MASTER, Character.Kind.GM, tessa, joran)
    appears("Inquisitor Sull", cast.INQUISITOR, Character.Kind.GM)
    for character in campaign.characters.all():
        furnish(character, gm)
    calendar = Calendar(campaign)

    calendar.start_adventure(by=gm, title="The Hermit of Kessel's Shadow")
    calendar.end_adventure(by=gm, awards={tessa: 9, joran: 8, brix: 8, hurrak: 7}, took=6, downtime=14)
    asks(tessa, Step(Advance.FORCE, "control", "Hibernation Trance"), master)
    asks(tessa, Step(Advance.FORCE, "sense", "Danger Sense"), master)
    asks(joran, Step(Advance.FORCE, "control", "Concentration"), master)
    asks(brix, Step(Advance.SKILL, "space transports", used=True))
    asks(hurrak, Step(Advance.SKILL, "bowcaster"))

    calendar.start_adventure(by=gm, title="Cold Cargo")
    calendar.end_adventure(by=gm, awards={tessa: 7, joran: 10, brix: 9, hurrak: 7}, took=11, downtime=10)
    slip = calendar.award({brix: 30}, by=gm, reason="For the blockade run")
    undoing.undo(slip.entries.get(), by=gm, reason="That was meant to be 3.")
    calendar.award({brix: 3}, by=gm, reason="For the blockade run")
    Entry.objects.move_credits(brix, 4_000, by=players[2], note="The cold cargo, delivered")
    Entry.objects.move_credits(brix, -2_500, by=players[2], note="A payment on the ship")
    holocron = appears("The Tython Shard", cast.HOLOCRON, Character.Kind.HOLOCRON, tessa)
    Apprenticeship.objects.arrange(teacher=tessa, student=joran, by=gm).consent(by=players[0])
    asks(tessa, Step(Advance.FORCE, "sense", "Sense Force"), holocron)
    asks(tessa, Step(Advance.SKILL, "lightsaber", used=True))
    asks(joran, Step(Advance.FORCE, "control", "Control Pain"), tessa)
    asks(joran, Step(Advance.FORCE, "sense", "Life Detection"), master)
    asks(brix, Step(Advance.SKILL, "dodge", used=True))

    calendar.start_adventure(by=gm, title="What the Shard Remembers")
    Entry.objects.adjust(joran, {Currency.DSP: 1}, by=gm, reason="Struck the informer in anger.")
    calendar.end_adventure(by=gm, awards={tessa: 12, joran: 9, brix: 10, hurrak: 10}, took=4, downtime=7)
    for skill in ("lightsaber", "search"):
        used_skills.tick_used(tessa, skill, by=players[0])
    for member in campaign.members.all():
        member.read_notices(at_least=0)
    asks(tessa, Step(Advance.FORCE, "control", "Emptiness"), master)
    asks(brix, Step(Advance.MOVE))
    asks(tessa, Step(Advance.FORCE, "sense", "Combat Sense"), master, approved=False)
    asks(tessa, Step(Advance.POWER, power="Postcognition"), holocron, approved=False)
    asks(joran, Step(Advance.FORCE, "sense", "Life Sense"), master, approved=False)
    ship.take_off(brix, tessa, gm=gm)
    PinnedPlan.objects.pin(tessa, Goal(("Farseeing",)), by=players[0])
    for skill in ("lightsaber", "dodge", "lightsaber", "lightsaber"):
        rolling.roll(tessa, Check.of(Stat(Kind.SKILL, skill)), by=players[0], difficulty=20)
    wounds.mark_harm(hurrak, Harm.WOUNDED, by=gm)
    path.walk(tessa, joran, gm=gm)
    introduce_teachers(campaign, gm)
