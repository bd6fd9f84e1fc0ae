"""The API's reference page. All that it says comes from the OpenAPI description."""

import json
import re
import shlex
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from markupsafe import Markup, escape
from ninja import NinjaAPI
from ninja.openapi.docs import DocsBase

from campaigns.api.shapes import HIGHEST_ID

Node = dict[str, Any]

SITE = "https://site.invalid"  # stands in for the address that each reader came by
LIMITS = {
    "minimum": "at least {:,}",
    "maximum": "at most {:,}",
    "maxLength": "at most {:,} characters",
    "maxItems": "at most {:,} items",
    "pattern": "matches `{}`",
}


class Reference(DocsBase):
    _drawn = Markup()

    def render_page(self, request: HttpRequest, api: NinjaAPI, **kwargs: Any) -> HttpResponse:
        def drawn_once(caller: Callable[[], Markup]) -> Markup:
            """Anyone may ask for the page, and only its frame differs between them."""
            self._drawn = self._drawn or caller()
            return self._drawn.replace(SITE, request.build_absolute_uri("/").removesuffix("/"))

        context = {"api": Description(api.get_openapi_schema()), "drawn_once": drawn_once, "prose": prose}
        return render(request, "api/reference.html", context)


class Field(NamedTuple):
    name: str
    type: str
    required: bool
    limits: list[str]
    description: str


class Description:
    """Reads the description for the template. Its words are in the Markdown that `prose` knows."""

    def __init__(self, openapi: Node) -> None:
        self.openapi = openapi
        self._shapes: Node = openapi["components"]["schemas"]

    def routes(self, tag: str) -> Iterator[tuple[str, str, Node]]:
        for path, methods in self.openapi["paths"].items():
            yield from ((method.upper(), path, route) for method, route in methods.items() if tag in route["tags"])

    def linked_shapes(self) -> Node:
        """Those of errors, and those inside another. The rest are shown with their routes."""
        routes = [route for methods in self.openapi["paths"].values() for route in methods.values()]
        errors = [answer for route in routes for status, answer in route["responses"].items() if status != 200]
        names = re.findall(r"#/components/schemas/(\w+)", json.dumps([errors, self._shapes]))
        return {name: self._shapes[name] for name in sorted(names) if "properties" in self._shapes[name]}

    def schema_of(self, message: Node) -> Node:
        schema: Node = message["content"]["application/json"]["schema"]
        return schema

    def errors(self, route: Node) -> dict[int, str]:
        return {status: self.type(self.schema_of(each)) for status, each in route["responses"].items() if status != 200}

    def resolved(self, schema: Node) -> Node:
        return self._shapes[_name(schema)] if "$ref" in schema else schema

    def fields(self, shape: Node) -> list[Field]:
        required = shape.get("required", [])
        return [self._field(name, each, name in required) for name, each in shape["properties"].items()]

    def parameters(self, route: Node, place: str) -> list[Field]:
        return [
            self._field(each["name"], each["schema"], each.get("required", False), each.get("description", ""))
            for each in route["parameters"]
            if each["in"] == place
        ]

    def _field(self, name: str, schema: Node, required: bool, description: str = "") -> Field:
        return Field(name, self.type(schema), required, [*_limits(schema)], schema.get("description", description))

    def type(self, schema: Node) -> str:
        match self.resolved(schema):
            case {"properties": _}:
                return f"[{_name(schema)}](#{_name(schema)})"
            case {"anyOf": choices}:
                return " or ".join(map(self.type, choices))
            case {"enum": values}:
                return " or ".join(map(_literal, values))
            case {"const": value}:
                return _literal(value)
            case {"items": {"anyOf": _} as item}:
                return f"list of ({self.type(item)})"
            case {"items": item}:
                return f"list of {self.type(item)}"
            case {"additionalProperties": dict(value)}:
                return f"map of string to {self.type(value)}"
        return str(schema.get("format", schema["type"]))

    def curl(self, method: str, path: str, route: Node) -> str:
        """It sends the examples. The token and the ids are the shell's variables."""
        address = SITE + re.sub(r"{(\w+)}", lambda match: f"${match[1].upper()}", path)
        asked = [each for each in route["parameters"] if each["in"] == "query" and each["required"]]
        query = urlencode({each["name"]: each["schema"]["examples"][0] for each in asked})
        words = [f'curl "{address}?{query}"' if query else f'curl "{address}"']
        if "security" in route:
            words.append('-H "Authorization: Bearer $TOKEN"')
        if "requestBody" in route:
            body = self.resolved(self.schema_of(route["requestBody"]))["examples"][0]
            words.append(f"--json {shlex.quote(json.dumps(body))}")
        elif method != "GET":
            words.append(f"-X {method}")
        return " ".join(words)


def prose(text: str) -> Markup:
    """Markdown's code and links."""
    html = re.sub(r"`(.+?)`", r"<code>\1</code>", str(escape(text)))
    return Markup(re.sub(r"\[([\w ]+)\]\(([/#][\w/-]*)\)", r'<a href="\2">\1</a>', html))


def _name(reference: Node) -> str:
    return str(reference["$ref"]).rpartition("/")[2]


def _literal(value: object) -> str:
    return f"`{json.dumps(value, ensure_ascii=False)}`"


def _limits(schema: Node) -> Iterator[str]:
    for choice in schema.get("anyOf", []):
        yield from _limits(choice)
    yield from (words.format(schema[key]) for key, words in LIMITS.items() if schema.get(key, HIGHEST_ID) != HIGHEST_ID)
    if schema.get("default") is not None:
        yield f"default {_literal(schema['default'])}"
    if "examples" in schema:
        yield f"such as {' or '.join(map(_literal, schema['examples']))}"
