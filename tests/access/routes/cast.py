from tests.access.roles import ANYONE, GM

LIBRARY = ["library_entry", "add_to_library", "use_entry", "remove_from_library", "copy_to_library"]
ROUTES = {**dict.fromkeys(["cast", "tag_character", *LIBRARY], GM), "list_stock": ANYONE}


def arguments(table, character):
    return {"entry_key": "empire-stormtrooper"}
