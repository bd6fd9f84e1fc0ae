from typing import Any

from django.forms import Select
from django.forms.renderers import Jinja2
from django.template.loader import get_template


class Renderer(Jinja2):
    def get_template(self, template_name: str) -> Any:
        """Django's own select includes two templates for each option, which is slow for a long list."""
        is_select = template_name == Select.template_name
        return get_template("macros/select.html") if is_select else super().get_template(template_name)
