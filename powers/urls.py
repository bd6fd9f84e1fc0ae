from django.urls import path

from powers import views

urlpatterns = [
    path("powers/", views.powers, name="powers"),
    path("powers/tree/", views.power_tree, name="power_tree"),
    path("powers/<slug:slug>/", views.power, name="power"),
]
