from characters.urls import creation, history, house_rules, own_powers, plan, profile, training

urlpatterns = [
    *training.urlpatterns,
    *creation.urlpatterns,
    *profile.urlpatterns,
    *history.urlpatterns,
    *house_rules.urlpatterns,
    *plan.urlpatterns,
    *own_powers.urlpatterns,
]
