from django.urls import include, path

from characters.views import gear, skills

character = [
    path("skills/", skills.skills, name="skills"),
    path("skills/find/", skills.find_skills, name="find_skills"),
    path("skills/used/", skills.tick_used, name="tick_used"),
    path("gear/", gear.gear, name="gear"),
    path("gear/credits/", gear.move_credits, name="move_credits"),
    path("gear/armor/<int:armor_id>/wear/", gear.wear, name="wear"),
    path("gear/<slug:gear_kind>/add/", gear.add_gear, name="add_gear"),
    path("gear/<slug:gear_kind>/<int:gear_id>/", gear.edit_gear, name="edit_gear"),
    path("gear/<slug:gear_kind>/<int:gear_id>/remove/", gear.remove_gear, name="remove_gear"),
]

urlpatterns = [path("characters/<int:character_id>/", include(character))]
