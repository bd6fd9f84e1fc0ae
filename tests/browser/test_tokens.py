from playwright.sync_api import expect


def test_a_token_is_made_used_and_revoked(table, visitor):
    page = visitor(table.player, phone=True)
    page.goto("/account/")
    page.get_by_role("link", name="API tokens").click()
    page.get_by_label("Name", exact=True).fill("Dice bot")
    page.get_by_role("button", name="Make a token").click()
    secret = page.get_by_label("Dice bot").input_value()
    bearer = {"Authorization": f"Bearer {secret}"}
    assert "Outer Rim" in page.request.get("/api/v1/me", headers=bearer).text()

    page.goto("/account/tokens/")
    expect(page.get_by_text("Last used")).to_be_visible()
    page.get_by_role("button", name="Revoke").click()
    expect(page.get_by_text("“Dice bot” is revoked.")).to_be_visible()
    assert page.request.get("/api/v1/me", headers=bearer).status == 401
