"""Whatever the product can store must survive export and import."""

from django.db import transaction

from campaigns.models import Campaign, Member, Role, User
from characters.models import Character, Portrait
from characters.sheet.character import ACCEPTED
from exchange.archive.exporting import export_campaign, export_character
from exchange.archive.importing import import_campaign, place_character
from exchange.archive.reading import read
from tests.fuzz import FUZZ
from tests.stored_shapes import stored_shapes


class RoundTrips:
    """A move takes as long as most tests do, and most of them store no shape of data that another hasn't."""

    def __init__(self, log):
        self.log = log  # of the shapes that have been moved, which the run's workers share
        log.touch()

    def assert_new_shapes_survive(self):
        shapes = set(map(ascii, stored_shapes(_a_gm_of_each_campaign())))
        if (new := shapes.difference(self.log.read_text().splitlines())) or FUZZ > 1:
            assert_campaigns_survive_a_move()
            with self.log.open("a") as log:
                log.write("".join(f"{shape}\n" for shape in new))


def assert_campaigns_survive_a_move():
    Portrait.objects.exclude(digest__regex="^.{16}$").delete()  # put in by hand, and no pictures
    for gm in _a_gm_of_each_campaign():
        before = export_campaign(gm.campaign, by=gm.user)
        with transaction.atomic():
            importer = _namesake(gm)
            after = export_campaign(import_campaign(read(before.to_bytes()), by=importer), by=importer)
            transaction.set_rollback(True)
        assert after.campaign == before.campaign
        assert after.people == before.people
        for table, rows in before.rows.items():
            assert after[table] == rows, table


def assert_characters_survive_a_move():
    """Each takes as long as its whole campaign does, so this is for the random runs and the larger scenes."""
    for gm in _a_gm_of_each_campaign():
        for character in Character.objects.filter(campaign=gm.campaign, status__in=ACCEPTED):
            file = export_character(character, by=gm.user).to_bytes()
            with transaction.atomic():
                elsewhere = Campaign.objects.start(by=gm.user, name="Elsewhere", game=gm.campaign.game)
                with elsewhere.locked():
                    moved = place_character(read(file), elsewhere.member(gm.user))
                assert moved.sheet() == character.sheet()
                assert moved.balances() == character.balances()
                assert moved.entries.count() == character.entries.count()
                transaction.set_rollback(True)


def _namesake(gm):
    """The GM as another site would know them, with no campaign yet to count towards a limit."""
    return User.objects.stand_in(str(gm))


def _a_gm_of_each_campaign():
    gms = Member.objects.filter(role=Role.GM).select_related("campaign", "user")
    return gms.order_by("campaign_id", "pk").distinct("campaign_id")
