"""A teacher as one student sees them, and all that the student doesn't see."""

import re
from html import unescape

import pytest
from django.template.loader import render_to_string
from django.urls import reverse

from campaigns.api.models import Token
from characters.models import Apprenticeship, Portrait
from characters.teachers.tuition import Tuition
from characters.training.models import Queue
from characters.undo import undoing
from tests.access.reading import words
from tests.access.walking import ROUTES, address, arguments_for, attempt
from tests.cast import cp, fresh, pip, rating
from tests.characters.own_powers import add_power
from tests.exchange.archive.scenes import exported_character, write


def page_of(student, teacher):
    return reverse("teacher", args=[student.pk, getattr(teacher, "pk", teacher)])


def tuition(student, teacher):
    return Tuition(Queue(fresh(student)), teacher)


def names(offers):
    return [offer.power.name for offer in offers]


def give_portrait(teacher):
    return Portrait.objects.create(character=teacher, image=b"face", digest="0").get_absolute_url()


def test_powers_are_sorted_by_what_stands_in_the_way(table, ana):
    powers = ["Hibernation Trance", "Emptiness", "Life Detection"]
    offered = tuition(ana, table.teacher(ana, sense="2D", alter="0D", powers=powers))
    assert names(offered.now) == ["Hibernation Trance"]
    assert names(offered.later) == ["Emptiness"]
    assert offered.later[0].needs == ["Emptiness requires Hibernation Trance."]
    assert names(offered.out_of_reach) == ["Life Detection"]
    assert offered.summary == "Can teach control and 1 power"


def test_a_queued_step_opens_what_builds_on_it(table, ana, master):
    table.ask(ana, pip("control", "Hibernation Trance"), master)
    offered = names(tuition(ana, master).now)
    assert "Emptiness" in offered
    assert "Hibernation Trance" not in offered


@pytest.mark.parametrize(("skill", "lessons"), [("control", 2), ("alter", 10)])
def test_a_teacher_is_outgrown_after_the_lessons_and_at_the_price_foretold(table, skill, lessons):
    ana = table.character(control="3D+1", cp=100)
    master = table.teacher(ana, control="4D", sense="0D", alter="4D", powers=[])
    (lead,) = (lead for lead in tuition(ana, master).leads if lead.skill == skill)
    assert lead.lessons == lessons
    days = sum(table.approved(ana, pip(skill), master).days for _ in range(lessons))
    table.downtime(days)
    assert lead.price == f"{100 - cp(ana)} CP, {days} days"
    assert rating(ana, skill) == "4D"
    assert skill not in [way.step.subject for way in tuition(ana, master).pips]


def test_every_button_leads_to_a_step_that_is_granted_at_its_price(table, signed_in):
    ana = table.character(control="3D+1", sense="1D", skills={"dodge": "4D", "blaster": "6D"}, cp=50)
    powers, client = ["Concentration", "Life Detection", "Telekinesis"], signed_in(table.player)
    master = table.teacher(ana, powers=powers, skills={"dodge": "5D", "blaster": "5D"})
    html = client.get(page_of(ana, master)).text
    buttons = re.findall(r'href="([^"]*/train/)\?([^"]*)".*?class="hint">(.*?)<', html)
    assert len(buttons) == 7  # three Force skills, three powers and dodge
    for path, query, price in buttons:
        data = f"{unescape(query)}&price={price}"
        asked = attempt(client, "post", path, data, content_type="application/x-www-form-urlencoded")
        assert asked.status_code == 302, query


def test_the_lessons_are_this_pairs_and_leave_out_what_was_undone(table, ana, master):
    table.downtime(20)
    kept = table.approved(ana, pip("control", "Concentration"), master)
    table.approved(ana, pip("sense"), table.teacher(ana, name="Another"))
    undoing.undo(table.approved(ana, pip("control"), master).entries.last(), by=table.gm)
    assert [entry.training for entry in tuition(ana, master).lessons] == [kept]


def test_a_former_teacher_keeps_a_page_that_tells_nothing_of_what_they_know(table, ana, master, signed_in):
    table.downtime(9)
    table.approved(ana, pip("control", "Concentration"), master)
    portrait = give_portrait(master)
    ana.apprenticeships.get().end(by=table.gm)
    client = signed_in(table.player)
    said = words(client.get(page_of(ana, master)))
    assert "Concentration" in said
    assert "Telekinesis" not in said
    assert "7D" not in said
    assert client.get(portrait).content == b"face"


@pytest.mark.parametrize(("days", "status", "hint"), [(0, 404, "hidden from the players"), (1, 200, "Former ones")])
def test_one_who_is_parted_at_once_is_hidden_again_and_the_gm_reads_which(
    table, ana, master, signed_in, days, status, hint
):
    portrait = give_portrait(master)
    if days:
        table.downtime(days)
    ana.apprenticeships.get().end(by=table.gm)
    client = signed_in(table.player)
    assert client.get(page_of(ana, master)).status_code == status
    assert client.get(portrait).status_code == status
    assert hint in signed_in(table.gm).get(reverse("teachers", args=[table.campaign.pk])).text


@pytest.mark.parametrize("whose", ["nobody's", "another player's"])
def test_a_teacher_who_is_not_met_is_like_one_who_does_not_exist(table, ana, signed_in, whose):
    stranger = table.teacher(*[table.character("Bo", by=table.other)] * (whose == "another player's"))
    give_portrait(stranger)
    client = signed_in(table.player)

    def answers(pk):
        got = [client.get(url) for url in (page_of(ana, pk), reverse("portrait", args=[pk]))]
        return [(each.status_code, words(each), sorted(each.headers)) for each in got]

    assert answers(stranger.pk) == answers(stranger.pk + 1000)
    assert [status for status, *_ in answers(stranger.pk)] == [404, 404]


def test_a_players_character_has_no_page_as_a_teacher_until_its_player_agrees(table, ana, signed_in):
    bo, client = table.character("Bo", by=table.other, control="5D"), signed_in(table.player)
    bond = Apprenticeship.objects.arrange(teacher=bo, student=ana, by=table.gm)
    assert client.get(page_of(ana, bo)).status_code == 404
    bond.consent(by=table.other)
    assert client.get(page_of(ana, bo)).status_code == 200


def test_no_page_api_route_or_export_tells_a_teachers_secrets(table, signed_in, pdfs_as_data):
    add_power(table, "Xyzzy Key", secret=True)
    ana = table.character(control="3D+1", skills={"dodge": "4D", "blaster": "14D"}, cp=40)
    ratings = {"dodge": "11D+1", "blaster": "11D+2"}
    met = table.teacher(ana, powers=["Xyzzy Key", "Concentration"], skills=ratings, credits=98765)
    write(met, table.gm, introduction="He keeps bees.", gm_notes="Xyzzy", background="Xyzzy", template="Xyzzy Lord")
    unmet = table.teacher(name="Darth Xyzzy")
    write(unmet, table.gm, introduction="Xyzzy")
    arguments, client = arguments_for(table, ana), signed_in(table.player)
    _, secret = Token.objects.issue(by=table.player, name="Bot", campaign=table.campaign)
    bearer = {"Authorization": f"Bearer {secret}"}
    assert client.get(f"/api/v1/characters/{ana.pk}", headers=bearer).status_code == 200
    assert "He keeps bees." in client.get(page_of(ana, met)).text

    told = {"export": exported_character(ana, table.player)}
    for teacher in (met, unmet):
        asking = {"what": "skill:blaster", "kind": "skill", "subject": "blaster", "teacher": teacher.pk}
        for name, route in ROUTES.items():
            for whose in {"character_id": [ana, teacher], "campaign_id": [ana]}.get(subject_of(route), ()):
                url = address(route, arguments | {"character_id": whose.pk, "teacher_id": teacher.pk})
                told[name, url, teacher] = attempt(client, "get", url, asking, headers=bearer).getvalue()
        quote = f"/api/v1/characters/{ana.pk}/training/quote"
        del asking["what"]
        told[quote, teacher] = client.post(quote, asking, content_type="application/json", headers=bearer).content
    assert b"can't teach this" in told[quote, met]
    assert [key for key, body in told.items() if re.search(rb"[Xx]yzz[yi]|11D\+|98,?765", body)] == []


def subject_of(route):
    return next((name for name in ("character_id", "campaign_id") if name in route), None)


def test_the_gm_sees_the_page_as_the_student_does_and_alone_writes_its_words(table, ana, signed_in):
    add_power(table, "Xyzzy Key", secret=True)
    master = table.teacher(ana, powers=["Xyzzy Key"])
    edit = reverse("edit_passage", args=[master.pk, "introduction"])
    seen_by_gm = signed_in(table.gm).get(page_of(ana, master)).text
    assert "Xyzzy" not in seen_by_gm
    assert edit in seen_by_gm
    assert signed_in(table.player).post(edit, {"words": "Mine", "seen": "x"}).status_code == 404


def test_the_panel_shows_faces_and_offers_only_to_those_who_train(table, ana, master):
    portrait = give_portrait(master)

    def panel(user, trains):
        context = {"character": ana, "member": table.campaign.member(user), "queue": Queue(ana), "trains": trains}
        return render_to_string("characters/parts/my_teachers.html", context)

    own, others = panel(table.player, True), panel(table.other, False)
    for part in (portrait, page_of(ana, master), tuition(ana, master).summary, "Seek a teacher"):
        assert part in own
        assert part not in others
