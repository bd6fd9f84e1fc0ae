from django.urls import path

from campaigns.games import GameName, only_in
from exchange.views import downloads

urlpatterns = [
    path("characters/<int:character_id>/sheet.pdf", downloads.sheet_pdf, name="sheet_pdf"),
    path("characters/<int:character_id>/ledger.csv", downloads.ledger_csv, name="ledger_csv"),
    path("characters/<int:character_id>/export/", downloads.export_character, name="export_character"),
    path("campaigns/<int:campaign_id>/export/", downloads.export_campaign, name="export_campaign"),
    *only_in(
        GameName.D6,
        [
            path("characters/<int:character_id>/sheet.txt", downloads.stat_block, name="stat_block"),
            path("campaigns/<int:campaign_id>/powers.csv", downloads.export_powers, {"ending": "csv"}, "powers_csv"),
            path("campaigns/<int:campaign_id>/powers.xlsx", downloads.export_powers, {"ending": "xlsx"}, "powers_xlsx"),
        ],
    ),
]
