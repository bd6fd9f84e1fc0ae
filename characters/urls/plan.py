from django.urls import path

from characters.views import calculator, plan

urlpatterns = [
    path("planner/", calculator.plan_calculator, name="plan_calculator"),
    path("characters/<int:character_id>/plan/", plan.plan, name="plan"),
    path("characters/<int:character_id>/plan/pin/", plan.pin_plan, name="pin_plan"),
    path("characters/<int:character_id>/plan/unpin/", plan.unpin_plan, name="unpin_plan"),
    path("characters/<int:character_id>/plan/send/", plan.send_plan, name="send_plan"),
    path("campaigns/<int:campaign_id>/quest-hooks/", plan.quest_hooks, name="quest_hooks"),
]
