from characters.models import ShareLink
from tests.access.roles import ANYONE, MANAGERS, MEMBERS

ROUTES = {
    **dict.fromkeys(["share", "sheet_pdf", "ledger_csv", "stat_block"], MEMBERS),
    **dict.fromkeys(["make_share_link", "revoke_share_link"], MANAGERS),
    **dict.fromkeys(["shared_sheet", "shared_portrait", "shared_pdf"], ANYONE),
}


def arguments(table, character):
    return {"share_token": ShareLink.objects.make(character, by=table.gm).token}
