from exchange.importing.staging import Source, stage
from tests.access.roles import GM, MEMBERS

ITS_OWNERS = ["review_import", "keep_ticks", "discard_import", "review_item", "keep_item", "reset_item"]
ROUTES = {"bring_in": MEMBERS, "powers_csv": GM, "powers_xlsx": GM, **dict.fromkeys(ITS_OWNERS, frozenset({"player"}))}


def arguments(table, character):
    batch = stage([Source("Dara\nDEXTERITY 3D\nKNOWLEDGE 2D\nSTRENGTH 2D")], table.campaign.member(table.player))
    return {"import_id": batch.pk, "item_number": 1}
