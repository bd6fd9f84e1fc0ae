import re

import pytest
from django import forms
from django.forms.renderers import Jinja2

CHOICES = [("", "Choose…"), ('"1', "<b>One</b>"), ("A & B", [(2, "Two"), (3, "Three")])]


@pytest.mark.parametrize(("widget", "value"), [(forms.Select, 2), (forms.SelectMultiple, ['"1', 3])])
def test_a_select_is_drawn_as_django_draws_it(widget, value):
    select = widget({"required": True, "disabled": False, "title": '"<'}, CHOICES)
    drawn = (select.render("what", value, renderer=renderer) for renderer in (None, Jinja2()))
    ours, djangos = (re.sub(r">\s+<", "><", html) for html in drawn)
    assert ours == djangos
