from django.urls import reverse

from characters.models import Apprenticeship
from tests.cast import pip


def test_teaching_a_gms_character_tells_the_player_nothing_of_its_dark_side_points(table, signed_in):
    joran = table.character("Joran", control="4D", powers=["Concentration"])
    spy = table.teacher(name="Spy", control="1D", powers=[], cp=20, dsp=3)
    bond = Apprenticeship.objects.arrange(teacher=joran, student=spy, by=table.gm)
    player, inbox = signed_in(table.player), reverse("inbox", args=[table.campaign.pk])
    asked = player.get(inbox).text
    bond.consent(by=table.player)
    table.ask(spy, pip("control"), joran)
    picking = player.get(inbox).text
    assert ("teach <strong>Spy" in asked, "Joran teaches Spy" in picking) == (True, True)
    assert "Dark Side" not in asked + picking
