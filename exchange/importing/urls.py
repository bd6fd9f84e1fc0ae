from django.urls import path

from campaigns.games import GameName
from campaigns.web.games import only_in
from exchange.importing import views

urlpatterns = [
    *only_in(
        GameName.D6,
        [
            path("campaigns/<int:campaign_id>/bring-in/", views.bring_in, name="bring_in"),
            path("campaigns/<int:campaign_id>/powers.csv", views.export_powers, {"ending": "csv"}, "powers_csv"),
            path("campaigns/<int:campaign_id>/powers.xlsx", views.export_powers, {"ending": "xlsx"}, "powers_xlsx"),
        ],
    ),
    path("imports/<int:import_id>/", views.review_import, name="review_import"),
    path("imports/<int:import_id>/keep/", views.keep_ticks, name="keep_ticks"),
    path("imports/<int:import_id>/discard/", views.discard_import, name="discard_import"),
    path("imports/<int:import_id>/<int:item_number>/", views.review_item, name="review_item"),
    path("imports/<int:import_id>/<int:item_number>/keep/", views.keep_item, name="keep_item"),
    path("imports/<int:import_id>/<int:item_number>/reset/", views.reset_item, name="reset_item"),
]
