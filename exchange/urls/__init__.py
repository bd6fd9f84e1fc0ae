from exchange.urls import archives, downloads, importing, sharing

urlpatterns = [*importing.urlpatterns, *sharing.urlpatterns, *downloads.urlpatterns, *archives.urlpatterns]
