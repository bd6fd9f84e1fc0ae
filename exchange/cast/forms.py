from django import forms
from django.http import QueryDict

from campaigns.models import Member
from campaigns.web.edits import editing
from characters.sheet.character import LONGEST_TAG, MOST_TAGS
from exchange.formats.words import one_line
from exchange.importing.forms import PasteForm
from exchange.importing.sending import SendForm


class TagsField(forms.CharField):
    def __init__(self, help_text: str = "With commas.") -> None:
        super().__init__(required=False, max_length=1000, help_text=help_text)

    def clean(self, value: str) -> list[str]:
        tags = list(dict.fromkeys(filter(None, map(one_line, super().clean(value).lower().split(",")))))
        if tags[MOST_TAGS:] or any(tag[LONGEST_TAG:] for tag in tags):
            raise forms.ValidationError(f"Give at most {MOST_TAGS} tags, each of at most {LONGEST_TAG} letters.")
        return tags


class TagsForm(forms.Form):
    tags = TagsField()


def editing_tags(tags: list[str], data: QueryDict | None = None) -> TagsForm:
    return editing(TagsForm(data, initial={"tags": ", ".join(tags)}))


class LoadForm(PasteForm):
    tags = TagsField("With commas. A tag finds these again, and can remove them together.")


class UseForm(SendForm):
    """One form serves a whole list. Each button sends its use and its entry's key, as `squad:empire-stormtrooper`."""

    use = forms.RegexField(r"^[a-z]+:[-\w]+$")

    def __init__(self, data: QueryDict | None, member: Member) -> None:
        super().__init__(data, member)
        self.fields["buyer"] = forms.ModelChoiceField(member.campaign.characters.party(), required=False)
