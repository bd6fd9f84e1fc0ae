from django.urls import path

from exchange.views import sharing

urlpatterns = [
    path("characters/<int:character_id>/share/", sharing.share, name="share"),
    path("characters/<int:character_id>/share/link/", sharing.make_share_link, name="make_share_link"),
    path("characters/<int:character_id>/share/revoke/", sharing.revoke_share_link, name="revoke_share_link"),
    path("shared/<slug:share_token>/", sharing.shared_sheet, name="shared_sheet"),
    path("shared/<slug:share_token>/portrait.webp", sharing.shared_portrait, name="shared_portrait"),
    path("shared/<slug:share_token>/sheet.pdf", sharing.shared_pdf, name="shared_pdf"),
]
