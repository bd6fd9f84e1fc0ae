import secrets
from typing import Any

from django.contrib.messages import get_messages
from django.http import HttpRequest
from django.middleware.csrf import get_token
from django.templatetags.static import static
from django.urls import reverse
from jinja2 import Environment, StrictUndefined, pass_context
from jinja2.runtime import Context
from markupsafe import Markup

from campaigns.pages import is_of_use
from characters.game import game_of
from characters.training.inbox import inbox_count
from d6 import words
from d6.dice import code
from d6.forecast import what_a_pip_buys
from d6.odds import percent
from play.panel import Panel


def environment(**options: Any) -> Environment:
    options.update(undefined=StrictUndefined)
    env = Environment(**options)
    env.globals.update(static=static, url=url, get_messages=get_messages, form_keys=form_keys, with_query=with_query)
    env.globals.update(inbox_count=inbox_count, at_table=Panel, pip_gain=what_a_pip_buys)
    env.globals.update(game_of=game_of, is_of_use=is_of_use)
    env.filters.update(
        code=code, counted=words.counted, listed=words.listed, signed=words.signed, sentence=words.sentence
    )
    env.filters.update(percent=percent)
    return env


def url(name: str, *args: object, **query: Any) -> str:
    return reverse(name, args=args, query={key: value for key, value in query.items() if value is not None})


def with_query(request: HttpRequest, **changes: object) -> str:
    query = request.GET.copy()
    for key, value in changes.items():
        query[key] = str(value)
    return f"?{query.urlencode()}"


@pass_context
def form_keys(context: Context) -> Markup:
    """The hidden fields of every form that writes: against forgery, and against counting twice."""
    return Markup(
        '<input type="hidden" name="csrfmiddlewaretoken" value="{}"><input type="hidden" name="once" value="{}">'
    ).format(get_token(context["request"]), secrets.token_urlsafe(12))
