from django.urls import path

from campaigns.games import GameName, only_in
from exchange.views import importing, importing_items

urlpatterns = [
    *only_in(GameName.D6, [path("campaigns/<int:campaign_id>/bring-in/", importing.bring_in, name="bring_in")]),
    path("imports/<int:import_id>/", importing.review_import, name="review_import"),
    path("imports/<int:import_id>/keep/", importing.keep_ticks, name="keep_ticks"),
    path("imports/<int:import_id>/discard/", importing.discard_import, name="discard_import"),
    path("imports/<int:import_id>/<int:item_number>/", importing_items.review_item, name="review_item"),
    path("imports/<int:import_id>/<int:item_number>/keep/", importing_items.keep_item, name="keep_item"),
    path("imports/<int:import_id>/<int:item_number>/reset/", importing_items.reset_item, name="reset_item"),
]
