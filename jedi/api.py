from django.http import HttpRequest, HttpResponse
from ninja import NinjaAPI
from ninja.errors import HttpError

from characters.api.plans import router as planner
from characters.api.quotes import router as training
from mettle.api import router as mettle
from play.api import router as dice
from powers.api import router as powers

api = NinjaAPI(title="Jedi Tracker", version="1", urls_namespace="api")
api.add_router("", powers)
api.add_router("", training)
api.add_router("", planner)
api.add_router("", dice)
api.add_router("", mettle)


@api.exception_handler(HttpError)
def http_error(request: HttpRequest, error: HttpError) -> HttpResponse:
    if error.status_code != 400:
        return api.create_response(request, {"detail": str(error)}, status=error.status_code)
    # A body that isn't JSON is one more malformed request, and is answered in the same shape.
    detail = [{"type": "json_invalid", "loc": ["body"], "msg": "The body is not valid JSON."}]
    return api.create_response(request, {"detail": detail}, status=422)
