"""The page at /api/v1/docs. The `visitor` fixture fails a test in which the CSP refuses anything."""

from playwright.sync_api import expect

from tests.api.bots import Bot
from tests.browser.conftest import LAPTOP, PHONE


def test_a_route_can_be_tried_with_a_token_and_nothing_comes_from_another_host(table, visitor, site):
    page, requests = visitor(phone=True), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto("/api/v1/docs")
    page.get_by_role("button", name="Authorize", exact=True).click()
    page.get_by_label("auth-bearer-value").fill(Bot(table.gm).secret)
    page.get_by_label("Apply credentials").click()
    page.get_by_role("button", name="Close", exact=True).last.click()
    page.get_by_text("Whose token this is").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text("Outer Rim")
    expect(page.locator(".curl-command")).to_contain_text(f"{site.url}/api/v1/me")
    page.get_by_text("Find the cheapest way").click()
    page.locator("#operations-Calculators-plan_path").get_by_role("tab", name="Schema").first.click()
    expect(page.locator("#operations-Calculators-plan_path")).to_contain_text("PlanIn")
    for device in (PHONE, LAPTOP):
        page.set_viewport_size(device["viewport"])
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert [url for url in requests if not url.startswith(site.url)] == []
