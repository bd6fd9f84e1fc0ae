from ninja import NinjaAPI

from powers.api import router as powers

api = NinjaAPI(title="Jedi Tracker", version="1", urls_namespace="api")
api.add_router("", powers)
