"""Every file that goes out."""

from dataclasses import replace

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from campaigns.models import Member
from campaigns.refusal import Refusal
from campaigns.web.pages import Request, gm_seat
from characters.models import Character, Portrait
from characters.rules.lore import lore
from characters.rules.rulebook import rulebook_for
from characters.sheet.loading import managed_character, visible_character
from d6.powers import slugify
from exchange import statblocks
from exchange.archive import exporting, private_notes
from exchange.archive.document import Archive
from exchange.forms.downloads import PdfForm
from exchange.pdf import typeset
from exchange.printout import printout
from exchange.spreadsheets.cells import write_csv, write_xlsx
from exchange.spreadsheets.ledger import ledger_rows
from exchange.spreadsheets.writing import power_rows
from exchange.transcribing import transcribe

CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "json": "application/json",
    "pdf": "application/pdf",
    "txt": "text/plain; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
LONGEST_NAME = 50  # letters of any script, which a file system then takes at four bytes each


@login_required
@require_safe
@never_cache
def sheet_pdf(request: Request, character_id: int) -> HttpResponse:
    return pdf_of(request, *accepted_character(request, character_id))


@login_required
@require_safe
@never_cache
def ledger_csv(request: Request, character_id: int) -> HttpResponse:
    character, _ = accepted_character(request, character_id)
    return _download(write_csv(ledger_rows(character)), character.name, "-ledger.csv")


@login_required
@require_safe
@never_cache
def stat_block(request: Request, character_id: int) -> HttpResponse:
    character, _ = accepted_character(request, character_id)
    return _download(statblocks.write(transcribe(character)).encode(), character.name, ".txt")


@login_required
@require_safe
@never_cache
def export_powers(request: Request, campaign_id: int, ending: str) -> HttpResponse:
    member = gm_seat(request, campaign_id)
    rows = power_rows(lore(member.campaign).edition, rulebook_for(member))
    content = write_xlsx(rows, "Powers") if ending == "xlsx" else write_csv(rows)
    return _download(content, member.campaign.name, f"-powers.{ending}", "campaign")


@login_required
@require_safe
@never_cache
def export_campaign(request: Request, campaign_id: int) -> HttpResponse:
    member = gm_seat(request, campaign_id)
    archive = exporting.export_campaign(member.campaign, by=request.user)
    private_notes.tell_other_authors(member)
    return _archive(archive)


@login_required
@require_safe
@never_cache
def export_character(request: Request, character_id: int) -> HttpResponse:
    character, _ = managed_character(request, character_id)
    return _archive(exporting.export_character(character, by=request.user))


def pdf_of(request: HttpRequest, character: Character, reader: Member | None) -> HttpResponse:
    form = PdfForm(request.GET)
    if not form.is_valid():
        raise Refusal("A PDF's address takes paper=a4 or paper=letter, and cards=yes or cards=no.")
    sheet = printout(character, reader)
    if not form.cleaned_data["cards"]:
        sheet = replace(sheet, body=replace(sheet.body, cards=()))
    portrait = Portrait.objects.filter(character=character).values_list("image", flat=True).first()
    return _download(typeset(sheet, form.cleaned_data["paper"], bytes(portrait or b"")), character.name, ".pdf")


def accepted_character(request: Request, character_id: int) -> tuple[Character, Member]:
    character, member = visible_character(request, character_id)
    character.require_accepted()
    return character, member


def _archive(archive: Archive) -> HttpResponse:
    return _download(archive.to_bytes(), archive.subject["name"], f"-{timezone.now():%Y-%m-%d}.json", archive.kind)


def _download(content: bytes, subject: str, ending: str, nameless: str = "character") -> HttpResponse:
    name = slugify(subject)[:LONGEST_NAME].rstrip("-") or nameless
    headers = {"Content-Disposition": content_disposition_header(True, name + ending) or "attachment"}
    return HttpResponse(content, content_type=CONTENT_TYPES[ending.rpartition(".")[2]], headers=headers)
