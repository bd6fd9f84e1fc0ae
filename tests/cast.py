"""The fixed cast of the tests, and short ways to set a scene."""

from dataclasses import asdict, replace

from campaigns.models import Campaign, Role, User
from characters.audit import audit
from characters.calendar.calendar import Calendar
from characters.creation.numbers import Numbers
from characters.models import Character, Currency, Entry, Opening, Training
from d6.dice import code, parse_rating
from d6.powers import FORCE_SKILLS
from d6.sheet import Sheet
from d6.stats import ATTRIBUTES, FALLEN, FORCE_SENSITIVE, MOVE, Kind, Stat
from d6.training import Advance, Step
from d6.training.steps import Blade
from powers import tables
from tests.round_trip import assert_campaigns_survive_a_move

PASSWORD = "a long enough password"
MASTERS_POWERS = [
    *("Concentration", "Control Pain", "Remain Conscious", "Hibernation Trance", "Emptiness", "Resist Stun"),
    *("Life Detection", "Life Sense", "Sense Force", "Life Web", "Telekinesis", "Lightsaber Combat", "Affect Mind"),
]


def stats(*, powers=(), skills=None, sensitive=True, fallen=False, move=10, **ratings):
    """A human at 3D throughout. Name attributes and Force skills with their codes."""
    values = {Stat(Kind.ATTRIBUTE, name): parse_rating(ratings.pop(name, "3D")) for name in ATTRIBUTES}
    values |= {Stat(Kind.FORCE, name): parse_rating(ratings.pop(name)) for name in FORCE_SKILLS if name in ratings}
    assert not ratings
    values |= {skill_stat(name): parse_rating(rating) for name, rating in (skills or {}).items()}
    values |= {Stat(Kind.POWER, name): 1 for name in powers}
    values |= {MOVE: move, FORCE_SENSITIVE: int(sensitive), FALLEN: int(fallen)}
    return {stat: value for stat, value in values.items() if value}


def skill_stat(name):
    return Stat(Kind.SPECIALIZATION, name) if ":" in name else tables.skills()[name].stat


def sheet(name="Ana", species="Human", **kwargs):
    return Sheet(name, stats(**kwargs), species)


def numbers(**kwargs):
    balances = {currency: kwargs.pop(currency.value) for currency in Currency if currency.value in kwargs}
    return Numbers(stats(**kwargs), balances)


def pip(skill, power="", rush=0):
    return Step(Advance.FORCE, skill, power, rush)


def power(name):
    return Step(Advance.POWER, power=name)


def skill(name, **kwargs):
    return Step(Advance(skill_stat(name).kind), name, **kwargs)


def lightsaber(name="Dawn", colour="blue", **design):
    return Step(Advance.LIGHTSABER, name, blade=Blade(colour, **design))


def ready_to_roll(table, character, step=None, **terms):
    """Work on a lightsaber that has had all its days."""
    training = table.approved(character, step or lightsaber(), **terms)
    Entry.objects.adjust(character, {Currency.DAYS: training.days}, by=table.gm, reason="Time to work")
    return fresh(training)


def rating(character, name):
    """A Force skill's, an attribute's or a skill's code, fresh from the database."""
    kinds = dict.fromkeys(FORCE_SKILLS, Kind.FORCE) | dict.fromkeys(ATTRIBUTES, Kind.ATTRIBUTE)
    return code(character.sheet()[Stat(kinds[name], name) if name in kinds else skill_stat(name)])


def cp(character):
    return character.balances()[Currency.CP]


def days(character):
    return character.balances()[Currency.DAYS]


def fresh(instance):
    instance.refresh_from_db()
    return instance


class Table:
    """A campaign with its GM, a player and another player. The outsider has an account and no seat."""

    def __init__(self, game="d6"):
        self.gm, self.player, self.other, self.outsider = (
            User.objects.create_user(name, password=PASSWORD) for name in ("gm", "player", "other", "outsider")
        )
        self.campaign = Campaign.objects.start(by=self.gm, name="Outer Rim", game=game)
        for user in (self.player, self.other):
            self.campaign.members.create(user=user, role=Role.PLAYER)
        self.calendar = Calendar(self.campaign)

    def character(self, name="Ana", *, by=None, species="Human", **kwargs):
        """An accepted character, the player's unless another is named."""
        character = self.submitted(name, by=by, species=species, **kwargs)
        if not character.is_accepted:
            character.opening.accept(by=self.gm)
        return fresh(character)

    def submitted(self, name="Ana", *, by=None, species="Human", **kwargs):
        details = {"name": name, "species": species}
        return Opening.objects.enter(self.campaign, numbers(**kwargs), details, by=by or self.player)

    def teacher(self, *students, name="Master Oren", kind=Character.Kind.GM, **kwargs):
        master = {"control": "7D", "sense": "7D", "alter": "7D", "powers": MASTERS_POWERS}
        return Opening.objects.enter(
            self.campaign, numbers(**master | kwargs), {"name": name}, by=self.gm, kind=kind, students=students
        )

    def ask(self, character, step, teacher=None, **kwargs):
        by = character.owner.user if character.owner else self.gm
        return Training.objects.request(character, step, by=by, teacher=teacher, **kwargs)

    def approved(self, character, step, teacher=None, **kwargs):
        training = self.ask(character, step, teacher, **kwargs)
        training.approve(by=self.gm)
        return training

    def downtime(self, days):
        return self.calendar.grant_downtime(days, by=self.gm)

    def award(self, awards):
        return self.calendar.award(awards, by=self.gm)

    def adventure(self, **ending):
        self.calendar.start_adventure(by=self.gm)
        self.calendar.end_adventure(by=self.gm, **ending)

    def house_rules(self, **changes):
        """Set rules behind the GM's back, for a test that is about what they do."""
        self.campaign.house_rules = asdict(replace(self.campaign.rules, **changes))
        self.campaign.save(update_fields=["house_rules"])

    def news(self, user):
        return [notice.text for notice in self.campaign.member(user).notices.all()]

    def assert_books_balance(self):
        """Every ledger agrees with its sheet, and would again after an export and an import."""
        assert audit().mismatches == []
        assert_campaigns_survive_a_move()

    def assert_left_in_order(self, round_trips):
        """The same after every test, but with no move for data of shapes that have made one."""
        assert audit().mismatches == []
        round_trips.assert_new_shapes_survive()
