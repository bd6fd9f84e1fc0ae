from campaigns.games import GameName, Route, only_in
from characters.urls import creation, history, house_rules, own_powers, plan, profile, shared, training

routes: list[Route] = [
    *training.urlpatterns,
    *creation.urlpatterns,
    *profile.urlpatterns,
    *history.urlpatterns,
    *house_rules.urlpatterns,
    *plan.urlpatterns,
    *own_powers.urlpatterns,
]

urlpatterns = [*shared.urlpatterns, *only_in(GameName.D6, routes)]
