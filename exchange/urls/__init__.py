from exchange.urls import archives, importing, sharing

urlpatterns = [*importing.urlpatterns, *sharing.urlpatterns, *archives.urlpatterns]
