from django.urls import include, path

urlpatterns = [
    path("", include("exchange.cast.urls")),
    path("", include("exchange.importing.urls")),
    path("", include("exchange.printing.urls")),
    path("", include("exchange.archive.urls")),
]
