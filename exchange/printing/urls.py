from django.urls import path

from campaigns.games import GameName
from campaigns.web.games import only_in
from exchange.printing import views

urlpatterns = [
    path("characters/<int:character_id>/sheet.pdf", views.sheet_pdf, name="sheet_pdf"),
    path("characters/<int:character_id>/ledger.csv", views.ledger_csv, name="ledger_csv"),
    *only_in(GameName.D6, [path("characters/<int:character_id>/sheet.txt", views.stat_block, name="stat_block")]),
    path("characters/<int:character_id>/share/", views.share, name="share"),
    path("characters/<int:character_id>/share/link/", views.make_share_link, name="make_share_link"),
    path("characters/<int:character_id>/share/revoke/", views.revoke_share_link, name="revoke_share_link"),
    path("shared/<slug:share_token>/", views.shared_sheet, name="shared_sheet"),
    path("shared/<slug:share_token>/portrait.webp", views.shared_portrait, name="shared_portrait"),
    path("shared/<slug:share_token>/sheet.pdf", views.shared_pdf, name="shared_pdf"),
]
