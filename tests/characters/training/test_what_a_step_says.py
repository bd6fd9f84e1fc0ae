"""A step's words match where it stands."""

from django.urls import reverse

from characters.models import Apprenticeship
from jedi.account_deletion.deletion import delete_account
from tests.cast import pip, skill


def test_a_part_learned_power_keeps_its_count_when_the_house_rule_goes(table, signed_in):
    table.house_rules(pick_per_skill=True)
    ana = table.character(control="1D", sense="1D", alter="1D", cp=5)
    table.downtime(5)
    table.approved(ana, pip("control", "Affect Mind"), table.teacher(ana))
    table.house_rules(pick_per_skill=False)
    page = signed_in(table.player).get(ana.get_absolute_url()).text
    assert "1 of 3, and one more pick now completes it" in page


def test_a_lesson_that_waits_for_consent_does_not_advise_cancelling(table, ana, signed_in):
    sage = table.teacher(name="A Sage")
    Apprenticeship.objects.arrange(teacher=sage, student=ana, by=table.gm)
    table.approved(ana, pip("control"), sage)
    sage.hand_to(table.campaign.member(table.other), by=table.gm)
    page = signed_in(table.player).get(ana.training_url).text
    assert "player has yet to agree to teach Ana" in page
    assert "cancel for a refund" not in page


def test_only_the_step_that_days_go_to_has_begun(table, ana, signed_in):
    table.approved(ana, skill("dodge", used=True))
    client = signed_in(table.gm)

    def ask(what):
        return client.post(reverse("train", args=[ana.pk]), {"what": what, "teacher": "alone"}, follow=True).text

    second_pip = ask("skill:dodge")
    assert "Training has begun" not in second_pip
    assert "6 days. A skill rises one pip between two adventures" in second_pip
    assert "Training has begun: search" in ask("skill:search")
    assert "It starts after search 3D → 3D+1." in ask("skill:con")


def test_a_sheet_from_a_deleted_account_says_so(table, signed_in):
    table.submitted("Second")
    delete_account(table.player)
    assert "A former member has sent in" in signed_in(table.gm).get(reverse("inbox", args=[table.campaign.pk])).text
