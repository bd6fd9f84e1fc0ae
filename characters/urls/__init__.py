from characters.urls import creation, history, house_rules, profile, training

urlpatterns = [
    *training.urlpatterns,
    *creation.urlpatterns,
    *profile.urlpatterns,
    *history.urlpatterns,
    *house_rules.urlpatterns,
]
