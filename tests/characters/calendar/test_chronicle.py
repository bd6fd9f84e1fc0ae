"""The chronicle has the table's comings and goings, and the party's dealings with the dark side."""

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from campaigns.models import Campaign, Event, Invitation, Role
from characters.models import Entry
from characters.undo import undoing
from jedi.account_deletion.deletion import delete_account
from play.moves import dark_side


def test_it_notes_who_joined_and_left_and_forgets_a_deleted_name(table, signed_in):
    link = Invitation.objects.to_campaign(table.campaign, by=table.gm, role=Role.PLAYER)
    for _ in range(2):
        link.accept(table.outsider)
    table.campaign.member(table.other).remove(by=table.gm)
    gm, url = signed_in(table.gm), reverse("chronicle", args=[table.campaign.pk])
    page = gm.get(url).text
    assert (page.count("outsider joined the table."), page.count("other left the table.")) == (1, 1)
    delete_account(table.outsider)
    assert "outsider" not in gm.get(url).text


def test_it_notes_the_partys_atonements_falls_and_redemptions_and_their_undoing(table):
    ana = table.character(dsp=1)
    dark_side.atone(ana, by=table.player)
    table.downtime(table.campaign.rules.atonement_days)
    for character in (ana, table.teacher()):
        dark_side.declare_fallen(character, by=table.gm)
        dark_side.redeem(character, by=table.gm)
    undoing.undo(ana.entries.get(kind=Entry.Kind.REDEMPTION), by=table.gm)
    assert [str(event) for event in table.campaign.events.exclude(kind=Event.Kind.DOWNTIME).reverse()] == [
        "Ana atoned for a Dark Side Point.",
        "Ana fell to the dark side.",
        "Ana was redeemed from the dark side.",
        "Undone: Ana was redeemed from the dark side.",
    ]


def test_after_a_move_only_a_player_who_was_still_at_the_table_is_awaited(table, signed_in):
    for name, user in (("Ana", table.player), ("Bo", table.other)):
        table.character(name, by=user)
    table.campaign.member(table.other).remove(by=table.other)
    gm = signed_in(table.gm)
    export = gm.get(reverse("export_campaign", args=[table.campaign.pk])).getvalue()
    preview = gm.post(reverse("import_campaign"), {"file": SimpleUploadedFile("rim.json", export)})
    before_bo, _, after = gm.post(preview.url, follow=True).text.partition("<strong>Bo</strong>")
    assert ("unclaimed" in before_bo, "unclaimed" in after, "its player had left" in after) == (True, False, True)
    assert str(Campaign.objects.latest("id").events.get()) == "other left the table."
