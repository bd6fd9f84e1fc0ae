"""The demo's pages, on the narrowest phone and in both themes."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import reverse

from campaigns.models import Campaign, User
from characters.ledger.audit import audit
from characters.models import Character
from jedi import demo
from tests.cast import PASSWORD

OF_THE_CAMPAIGN = ["campaign", "inbox", "teachers", "new_teacher", "enter_character", "members", "chronicle", "award"]


@pytest.mark.parametrize("theme", ["dark", "light"])
def test_no_page_breaks_wcag_or_scrolls_sideways(visitor, live_server, theme):
    gm = User.objects.get(username=demo.build()[0].username)
    gm.set_password(PASSWORD)
    gm.save()
    assert audit().mismatches == []
    tessa = Character.objects.get(name="Tessa Vhorn")
    urls = ["/", *(reverse(route, args=[Campaign.objects.get().pk]) for route in OF_THE_CAMPAIGN)]
    urls += [reverse(route, args=[tessa.pk]) for route in ("sheet", "train", "ledger")]
    urls += [tessa.trainings.last().get_absolute_url(), reverse("undo", args=[tessa.entries.all()[1].pk])]

    page = visitor(gm, phone=True)
    page.set_viewport_size({"width": 360, "height": 740})
    page.context.add_cookies([{"name": "theme", "value": theme, "url": live_server.url}])
    faults = []
    for url in urls:
        assert page.goto(url).ok, url
        if page.evaluate("document.documentElement.scrollWidth") > 360:
            faults.append(f"{url} scrolls sideways")
        violations = Axe().run(page).response["violations"]
        faults += [f"{url}: {found['id']} at {found['nodes'][0]['target']}" for found in violations]
    assert faults == []
