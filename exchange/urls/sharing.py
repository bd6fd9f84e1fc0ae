from django.urls import path

from campaigns.games import GameName, only_in
from exchange.views import shared, sharing

urlpatterns = [
    path("characters/<int:character_id>/share/", sharing.share, name="share"),
    path("characters/<int:character_id>/share/link/", sharing.make_share_link, name="make_share_link"),
    path("characters/<int:character_id>/share/revoke/", sharing.revoke_share_link, name="revoke_share_link"),
    path("characters/<int:character_id>/sheet.pdf", sharing.sheet_pdf, name="sheet_pdf"),
    path("characters/<int:character_id>/ledger.csv", sharing.ledger_csv, name="ledger_csv"),
    *only_in(GameName.D6, [path("characters/<int:character_id>/sheet.txt", sharing.stat_block, name="stat_block")]),
    path("shared/<slug:share_token>/", shared.shared_sheet, name="shared_sheet"),
    path("shared/<slug:share_token>/portrait.webp", shared.shared_portrait, name="shared_portrait"),
    path("shared/<slug:share_token>/sheet.pdf", shared.shared_pdf, name="shared_pdf"),
]
