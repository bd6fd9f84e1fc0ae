from django.urls import path

from campaigns.games import GameName
from campaigns.web.games import only_in
from play.urls import screen, sheet, ships
from play.views.log import roll_log

urlpatterns = [
    path("campaigns/<int:campaign_id>/rolls/", roll_log, name="roll_log"),
    *only_in(GameName.D6, [*sheet.routes, *screen.routes, *ships.routes]),
]
