"""A character's Share page, and the files that it offers."""

from dataclasses import replace

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from campaigns.models import Member
from campaigns.pages import Request, done, page
from campaigns.refusal import Refusal
from characters.models import Character, Portrait, ShareLink
from characters.views.loading import managed_character, visible_character
from d6.powers import slugify
from exchange.cells import CSV, download, write_csv
from exchange.forms.sharing import PdfForm
from exchange.ledger_table import ledger_rows
from exchange.pdf import typeset
from exchange.printout import printout
from exchange.statblocks import write
from exchange.writing import written


@login_required
@require_safe
def share(request: Request, character_id: int) -> HttpResponse:
    character, member = _accepted_character(request, character_id)
    manages = character.is_managed_by(member)
    return page(
        request,
        "exchange/share.html",
        member=member,
        character=character,
        manages=manages,
        link=character.share_links.first() if manages else None,
        has_cards=bool(character.sheet().powers),
        stat_block=write(written(character)) if member.campaign.offers("stat_block") else "",
    )


@login_required
@require_safe
@never_cache
def sheet_pdf(request: Request, character_id: int) -> HttpResponse:
    return pdf_download(request, *_accepted_character(request, character_id))


@login_required
@require_safe
@never_cache
def ledger_csv(request: Request, character_id: int) -> HttpResponse:
    character, _ = _accepted_character(request, character_id)
    return download(write_csv(ledger_rows(character)), f"{_file_name(character)}-ledger.csv", CSV)


@login_required
@require_safe
@never_cache
def stat_block(request: Request, character_id: int) -> HttpResponse:
    character, _ = _accepted_character(request, character_id)
    text = write(written(character))
    return download(text.encode(), f"{_file_name(character)}.txt", "text/plain; charset=utf-8")


@login_required
@require_POST
def make_share_link(request: Request, character_id: int) -> HttpResponse:
    character, _ = managed_character(request, character_id)
    ShareLink.objects.make(character, by=request.user)
    return done(request, "Anyone with the link can now read this sheet.", reverse("share", args=[character.pk]))


@login_required
@require_POST
def revoke_share_link(request: Request, character_id: int) -> HttpResponse:
    character, _ = managed_character(request, character_id)
    ShareLink.objects.revoke(character, by=request.user)
    return done(request, "That link no longer works.", reverse("share", args=[character.pk]))


def pdf_download(request: HttpRequest, character: Character, reader: Member | None) -> HttpResponse:
    form = PdfForm(request.GET)
    if not form.is_valid():
        raise Refusal("A PDF's address takes paper=a4 or paper=letter, and cards=yes or cards=no.")
    sheet = printout(character, reader)
    if not form.cleaned_data["cards"]:
        sheet = replace(sheet, body=replace(sheet.body, cards=()))
    portrait = Portrait.objects.filter(character=character).values_list("image", flat=True).first()
    pdf = typeset(sheet, form.cleaned_data["paper"], bytes(portrait or b""))
    return download(pdf, f"{_file_name(character)}.pdf", "application/pdf")


def _accepted_character(request: Request, character_id: int) -> tuple[Character, Member]:
    character, member = visible_character(request, character_id)
    character.require_accepted()
    return character, member


def _file_name(character: Character) -> str:
    """Letters and digits of any script, and few enough that a file system takes them at four bytes each."""
    return slugify(character.name)[:50].rstrip("-") or "character"
