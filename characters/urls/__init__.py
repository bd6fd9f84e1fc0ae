from characters.urls import creation, history, profile, training

urlpatterns = [*training.urlpatterns, *creation.urlpatterns, *profile.urlpatterns, *history.urlpatterns]
