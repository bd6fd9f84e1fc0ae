"""How often each thing may be asked for. docs/hosting.md states the same figures, and a test holds it to them."""

from typing import NamedTuple

MINUTE, HOUR = 60, 3600


class Limit(NamedTuple):
    what: str
    most: int
    seconds: int
    routes: tuple[str, ...] = ()
    """By name. They share one count. A route may be under several limits."""
    posts_only: bool = True
    by_address: bool = False
    """Otherwise by account, and by address only for those who are not signed in."""

    @property
    def rate(self) -> str:
        return f"{self.most:,} {'a minute' if self.seconds == MINUTE else 'an hour'}"


CALCULATORS = Limit("calculations", 6000, MINUTE, ("plan_calculator",), posts_only=False, by_address=True)
"""Also every route of the API that needs no token."""
BOTS = Limit("calls with a token", 1200, MINUTE, posts_only=False)
"""Every other route of the API. All of an account's tokens share one count, apart from its pages'."""
CHANGES = Limit("rolls and other changes", 1200, MINUTE)
"""Every POST that no other limit names."""

EXPORTS = ("export_campaign", "export_character", "ledger_csv", "powers_csv", "powers_xlsx")

LIMITS = (
    CALCULATORS,
    BOTS,
    CHANGES,
    Limit("sign-ups", 60, HOUR, ("sign_up", "invitation"), by_address=True),
    Limit("requests for mail", 30, HOUR, ("forgotten_password", "change_email"), by_address=True),
    Limit("tries of your password", 30, HOUR, ("account", "change_email", "delete_account")),
    Limit("portraits", 120, HOUR, ("hang_portrait",)),
    Limit("imports", 600, HOUR, ("bring_in",)),
    Limit("uploaded exports", 120, HOUR, ("import_campaign", "import_character", "bring_notes")),
    Limit("previews of an export", 60, MINUTE, ("arrival",), posts_only=False),  # each is a whole import, rolled back
    Limit("PDFs", 60, MINUTE, ("sheet_pdf", "shared_pdf"), posts_only=False),
    Limit("exports", 300, HOUR, EXPORTS, posts_only=False),
    Limit("visits to shared sheets", 600, MINUTE, ("shared_sheet", "shared_portrait"), posts_only=False),
)
