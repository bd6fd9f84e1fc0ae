from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.views.decorators.http import require_safe

from campaigns.pages import Request, gm_seat
from characters.rules.lore import lore
from characters.rules.rulebook import rulebook_for
from d6.powers import slugify
from exchange import cells
from exchange.spreadsheets.writing import rows_of


@login_required
@require_safe
def export_powers(request: Request, campaign_id: int, ending: str) -> HttpResponse:
    member = gm_seat(request, campaign_id)
    rows = rows_of(lore(member.campaign).edition, rulebook_for(member))
    name = slugify(f"{member.campaign} powers")
    if ending == "xlsx":
        return cells.download(cells.write_xlsx(rows, "Powers"), f"{name}.xlsx", cells.XLSX)
    return cells.download(cells.write_csv(rows), f"{name}.csv", cells.CSV)
