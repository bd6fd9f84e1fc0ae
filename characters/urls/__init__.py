from campaigns.games import GameName
from campaigns.web.games import only_in
from characters.urls import d6, shared

urlpatterns = [*shared.urlpatterns, *only_in(GameName.D6, d6.urlpatterns)]
