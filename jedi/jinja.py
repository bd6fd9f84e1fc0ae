import secrets
import zlib
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import segno
from django.contrib.messages import get_messages
from django.core.cache import cache
from django.http import HttpRequest
from django.middleware.csrf import get_token
from django.templatetags.static import static
from django.urls import reverse
from django.utils.http import urlencode
from jinja2 import Environment, StrictUndefined, pass_context
from jinja2.runtime import Context
from markupsafe import Markup

from campaigns.web.pages import is_of_use
from campaigns.writes import REVISIONS, Extent
from characters.history.almanac import Almanac
from characters.party.inbox import inbox_count
from characters.plans.planning import Replan
from characters.rules.lore import secret_powers
from characters.sheet.game import game_of
from characters.teachers.acquaintance import teachers_met
from characters.teachers.tuition import Tuition
from d6 import words
from d6.dice import code
from d6.forecast import what_a_pip_buys
from d6.odds import percent
from d6.power_effects import in_words
from d6.powers import slugify
from jedi.hosting import address
from jedi.hosting.health import host_alerts
from jedi.manual.help import help_url
from play.frame import Frame
from play.panel import Panel

KEYS_GO_HERE = "\0"  # no stored text holds one


def environment(**options: Any) -> Environment:
    options.update(undefined=StrictUndefined)
    env = Environment(**options)
    env.globals.update(
        static=lru_cache(static), url=url, get_messages=get_messages, form_keys=form_keys, with_query=with_query
    )
    env.globals.update(inbox_count=inbox_count, at_table=Panel, frame_of=Frame, pip_gain=what_a_pip_buys)
    env.globals.update(game_of=game_of, is_of_use=is_of_use, cached=cached, secret_powers=secret_powers, replan=Replan)
    env.globals.update(host_alerts=host_alerts, help_url=help_url)
    env.globals.update(address_for_others=address.for_others, no_address_advice=address.advice, qr_code=qr_code)
    env.globals.update(almanac_of=Almanac, teachers_met=teachers_met, tuition_of=Tuition)
    env.filters.update(
        code=code, counted=words.counted, listed=words.listed, signed=words.signed, sentence=words.sentence
    )
    env.filters.update(
        percent=percent, imposed=in_words, zip=zip, slug=slugify, checksum=lambda text: zlib.crc32(text.encode())
    )
    return env


def url(name: str, *args: object, **query: Any) -> str:
    path = _path(name, *map(str, args))
    given = urlencode({key: value for key, value in query.items() if value is not None}, doseq=True) if query else ""
    return f"{path}?{given}" if given else path


@lru_cache(maxsize=8192)
def _path(name: str, *args: str) -> str:
    """A master's sheet has three hundred links, and reversing them took a fifth of its time."""
    return reverse(name, args=args)


@lru_cache(maxsize=256)
def qr_code(text: str) -> Markup:
    return Markup(segno.make_qr(text).svg_inline(light="#fff", omitsize=True))


def with_query(request: HttpRequest, **changes: object) -> str:
    query = request.GET.copy()
    for key, value in changes.items():
        query[key] = str(value)
    return f"?{query.urlencode()}"


@pass_context
def form_keys(context: Context) -> Markup:
    """The hidden fields of every form that writes: against forgery, and against counting twice."""
    request = context["request"]
    if not hasattr(request, "form_keys"):
        request.form_keys = Markup(
            '<input type="hidden" name="csrfmiddlewaretoken" value="{}"><input type="hidden" name="once" value="{}">'
        ).format(get_token(request), secrets.token_urlsafe(12))
    return Markup(request.form_keys)


@pass_context
def cached(
    context: Context, *subject: object, of: object = None, until: str = "POINTS", caller: Callable[[], str]
) -> Markup:
    """`{% call cached(...) %}` draws its body once for each member, until `of` changes or a write of that extent."""
    request, member = context["request"], context["member"]
    if request.method != "GET":  # it may show what is about to be rolled back
        return Markup(caller())
    key = ":".join(map(str, ("page", member.pk, *subject)))
    revision = (getattr(member.campaign, REVISIONS[Extent[until]]), repr(of))
    drawn_at, html = cache.get(key, (None, ""))
    if drawn_at != revision:
        html = str(caller()).replace(form_keys(context), KEYS_GO_HERE)
        cache.set(key, (revision, html))
    return Markup(html.replace(KEYS_GO_HERE, form_keys(context)))
