from django.urls import include, path
from django.views.generic import RedirectView

urlpatterns = [
    path("", RedirectView.as_view(pattern_name="powers"), name="home"),
    path("", include("campaigns.urls")),
    path("", include("powers.urls")),
]

handler403 = "jedi.errors.forbidden"
handler404 = "jedi.errors.not_found"
