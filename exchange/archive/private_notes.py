"""A GM's export can't hold other people's private notes, so each author brings their own across."""

from django.db.models import F, QuerySet
from django.urls import reverse

from campaigns.models import Member, User
from campaigns.refusal import Refusal
from campaigns.writes import Audience
from characters.models import Character, PrivateNote
from exchange.archive.document import Archive
from exchange.archive.table import Scope


def tell_other_authors(exporter: Member) -> None:
    """Once for each character, since a GM may export every week."""
    campaign = exporter.campaign
    notes = PrivateNote.objects.filter(character__campaign=campaign).exclude(text="").select_related("character")
    with campaign.locked() as write:
        write.changed(audience=Audience.NOBODY)  # or the GM's own page would show that someone keeps notes
        for member in campaign.members.exclude(pk=exporter.pk).select_related("user"):
            for note in notes.filter(author=member.user, character__in=campaign.characters.visible_to(member.user)):
                member.notices.get_or_create(
                    text=f"A GM has exported the campaign, without your private notes on {note.character}. If it is "
                    "moving to another site, save them first: export the character on its Share tab, or copy them.",
                    url=reverse("story", args=[note.character_id]),
                )


def on_same_name(character: Character, author: User) -> QuerySet[PrivateNote]:
    """The author's notes on this site's other characters of that name, as after a move within the site."""
    notes = PrivateNote.objects.filter(author=author, character__name__iexact=character.name).exclude(text="")
    visible = notes.filter(character__in=Character.objects.visible_to(author).exclude(pk=character.pk))
    return visible.annotate(campaign_name=F("character__campaign__name")).order_by("pk")


def in_file(archive: Archive) -> str:
    if archive.kind != Scope.CHARACTER:
        raise Refusal("That is a whole campaign. Choose the export that you made of your character.", field="file")
    if not (text := "".join(note["text"] for note in archive["private_notes"])):
        raise Refusal("That export has no private notes. Yours are only in one that you made yourself.", field="file")
    return text
