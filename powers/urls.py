from django.urls import path

from powers import pages

urlpatterns = [
    path("powers/", pages.powers, name="powers"),
    path("powers/tree/", pages.power_tree, name="power_tree"),
    path("powers/<slug:slug>/", pages.power, name="power"),
]
