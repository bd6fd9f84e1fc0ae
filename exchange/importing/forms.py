"""An import's forms: the paste, the list of what it held, and each character, ship or row."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property, partial
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.db.models import Model
from django.http import QueryDict

from campaigns.models import Member
from characters.creation.draft import Whose
from characters.creation.forms.sheet import SheetForm
from characters.gear.forms import GEAR_FORMS
from characters.models import Character
from characters.sheet.fields import CountField
from characters.sheet.forms import WordsField
from characters.sheet.profile import PrivateNote, Profile
from characters.sheet.story import GM_NOTES, OPEN_TO_ALL, PRIVATE_NOTES
from d6.rulebook import Rulebook
from d6.skills import skill_name
from d6.stats import ATTRIBUTES
from exchange.formats import limits
from exchange.formats.words import printable
from exchange.importing.matching.remarks import Question, Recognised, RecognisedGear, RecognisedShip
from exchange.importing.models import Import, ImportedItem
from exchange.importing.spreadsheets.columns import Cells, all_columns, main_columns
from exchange.importing.spreadsheets.comparing import AS_WRITTEN, PowerRow
from exchange.importing.staging import Source
from play.forms.ships import ShipForm, ShipWeaponForm

MOST_MEGABYTES = limits.LARGEST_FILE // limits.MEGABYTE
MOST_FILES = 100

# Django takes 1,000 fields in a request. Gear past this is saved as it was read.
MOST_SHOWN = 75

WHOSE = {
    Whose.KEPT.value: Whose.KEPT.label,
    Whose.OWN.value: Whose.OWN.label,
    Character.Kind.GM.value: "A GM character or teacher",
    Character.Kind.CREATURE.value: "A creature",
    Character.Kind.HOLOCRON.value: "A holocron",
    Character.Kind.TEXT.value: "A text",
}


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    def clean(self, data: Any, initial: Any = None) -> list[UploadedFile]:
        return [super(FilesField, self).clean(file) for file in data or ()]


class PasteForm(forms.Form):
    text = forms.Field(
        label="Paste it here",
        required=False,
        widget=forms.Textarea(
            {
                "rows": 9,
                "spellcheck": "false",
                "placeholder": "Master Oren\nType: Jedi Master\nDEXTERITY 3D\nDodge 5D, lightsaber 7D+1\n…",
            }
        ),
    )
    file = FilesField(
        label="Or choose files, or drop them anywhere on this page",
        required=False,
        allow_empty_file=True,
        help_text=f"Up to {MOST_FILES} files, and {MOST_MEGABYTES} MB in all.",
        widget=FilesInput({"data-most-files": MOST_FILES, "data-most-in-all": limits.LARGEST_FILE}),
    )

    def clean(self) -> None:
        if not self.errors and not self.cleaned_data["file"] and not self.cleaned_data["text"].strip():
            self.add_error(None, "Paste some text, or choose a file.")

    def clean_text(self) -> str:
        return self.cleaned_data["text"] or ""

    def sources(self) -> list[Source]:
        text = self.cleaned_data["text"]
        files = [Source(file.read(), file.name) for file in self.cleaned_data["file"]]
        return [Source(text), *files] if text.strip() else files


class SelectionForm(forms.Form):
    """The ticks on an import's list. One of its buttons opens an item, and keeps the ticks on the way."""

    def __init__(self, data: QueryDict | None, *, batch: Import) -> None:
        super().__init__(data, initial={"whose": batch.whose or Character.Kind.GM})
        posted = data or QueryDict()
        self.offered = _numbers(posted.get("offered", "").split())
        self.ticked = _numbers(posted.getlist("ticked"))
        self.opened = next(iter(_numbers(posted.getlist("open"))), None)
        if (choices := whose_choices(batch.member)) and batch.items.filter(kind=ImportedItem.Kind.CHARACTER).exists():
            self.fields["whose"] = forms.ChoiceField(
                label="Each character is to be",
                choices=choices,
                help_text="Unless you chose otherwise on its own page. Creatures and holocrons stay so.",
            )


def _numbers(texts: Iterable[str]) -> list[int]:
    return [int(text) for text in texts if text.isdecimal() and len(text) < 7]


class QuestionsForm(forms.Form):
    def __init__(self, data: QueryDict | None, *, questions: Iterable[Question]) -> None:
        super().__init__(data)
        for question in questions:
            choices, field = [(choice, choice) for choice in question.choices], forms.Field()
            if len(choices) > 2:
                field = forms.ChoiceField(label=question.text, choices=[("", "Choose…"), *choices])
            elif choices:
                field = forms.ChoiceField(label=question.text, choices=choices, widget=forms.RadioSelect)
            self.fields[question.key] = field if choices else CountField(question.text, required=True)

    @property
    def answers(self) -> dict[str, str]:
        return {key: str(answer) for key, answer in self.cleaned_data.items()}


class RowForm(forms.Form):
    """A row's cells as text. What they mean is judged as for any other row."""

    def __init__(self, data: QueryDict | None, *, row: PowerRow, force_skills: Sequence[str]) -> None:
        super().__init__(data, initial=row.cells)
        self.row = row
        usual = main_columns(force_skills)
        for column, (heading, *_) in all_columns(force_skills).items():
            if row.cells.get(column) or (column in usual and (column in row.cells or not row.existing)):
                is_long = column == "description" or "\n" in row.cells.get(column, "")
                widget = forms.Textarea({"rows": 5}) if is_long else forms.TextInput()
                self.fields[column] = WordsField(label=heading, required=False, widget=widget)
        if row.guessed or row.cells.get(AS_WRITTEN):
            label = "The name is no misspelling: this is a power of its own"
            self.fields[AS_WRITTEN] = forms.BooleanField(label=label, required=False)

    @property
    def cells(self) -> Cells:
        data = self.cleaned_data | {AS_WRITTEN: "yes" if self.cleaned_data.get(AS_WRITTEN) else ""}
        # A column that the spreadsheet lacks stays absent while it is blank, and so changes nothing.
        return {column: printable(text) for column, text in data.items() if text or column in self.row.cells}


class PartForm(forms.Form):
    """Inside a sheet's form: one for each piece of gear, or for each of a ship's weapons."""

    use_required_attribute = False  # a browser can't point at a field that is folded away

    def __init__(self, data: QueryDict | None, prefix: str, values: dict[str, Any], fields: dict[str, forms.Field]):
        super().__init__(data, prefix=prefix, initial=values)
        self.fields = fields | {"left_out": forms.BooleanField(label="Leave it out", required=False)}

    @property
    def is_included(self) -> bool:
        return not self["left_out"].value()

    @property
    def values(self) -> dict[str, Any]:
        return {**self.initial, **{name: value for name, value in self.cleaned_data.items() if name != "left_out"}}


class PieceForm(PartForm):
    def __init__(self, data: QueryDict | None, index: int, piece: RecognisedGear) -> None:
        form = GEAR_FORMS[piece.kind]
        known = form.base_fields | {"skill": forms.CharField(max_length=120)}
        fields = {name: known[name] for name in ("name", *form.numbers, "notes")}
        super().__init__(data, f"gear-{index}", piece.values, fields)
        self.model = form.model

    def clean_skill(self) -> str:
        return skill_name(self.cleaned_data["skill"])


def whose_choices(member: Member) -> Mapping[str, str]:
    choices = {value: label for value, label in WHOSE.items() if value != Whose.KEPT or not member.campaign.solo}
    return choices if member.is_gm else {}


class ImportedSheetForm(SheetForm):
    """The sheet's own form, filled in from a file, with the gear and the story that came along."""

    def __init__(
        self, data: QueryDict | None, *, member: Member, book: Rulebook, read: Recognised, unread: str, whose: str
    ) -> None:
        initial = {"name": read.name, "template": read.template, "species": read.species, **read.story}
        initial |= {"whose": whose, "unread": unread}
        super().__init__(data, member=member, book=book, numbers=read.numbers, new_powers=True, initial=initial)
        self.parts = [PieceForm(data, index, piece) for index, piece in enumerate(read.gear)]
        notes = GM_NOTES if member.is_gm else PRIVATE_NOTES
        for passage in OPEN_TO_ALL:
            self.fields[passage.key] = _words(passage.label, passage.longest)
        self.fields["unread"] = _words(f"Secret or not read, and kept in the sheet's “{notes.label}”", notes.longest)
        for name in (f"{attribute}_skills" for attribute in ATTRIBUTES):
            self.fields[name].widget.attrs["rows"] = min(max(self.initial[name].count("\n") + 2, 3), 20)
        if member.campaign.solo:
            self.fields.pop("player_name", None)
        if member.is_gm:
            self.fields["whose"] = forms.ChoiceField(
                label="What is it to be?", choices=whose_choices(member), widget=forms.RadioSelect
            )
            self.fields["students"] = forms.MultipleChoiceField(
                choices=lambda: self.party.items(),
                label="Who can study with them",
                required=False,
                widget=forms.CheckboxSelectMultiple,
            )

    @cached_property
    def party(self) -> dict[str, Character]:
        """Read only if students are shown or chosen, and so not for each sheet of a long import."""
        return {str(character.pk): character for character in self.member.campaign.characters.party()}

    def clean_students(self) -> list[Character]:
        return [self.party[pk] for pk in dict.fromkeys(self.cleaned_data["students"])]

    @property
    def passages(self) -> list[forms.BoundField]:
        return [self[passage.key] for passage in OPEN_TO_ALL]

    @property
    def kind(self) -> Character.Kind:
        whose = self.cleaned_data.get("whose")
        return Character.Kind(whose) if whose in Character.Kind.values else Character.Kind.PLAYER

    @property
    def details(self) -> dict[str, str]:
        return super().details | ({} if self.kind == Character.Kind.PLAYER else {"player_name": ""})

    def rows(self) -> Iterator[Callable[..., Model]]:
        """Its story, notes and gear. Each makes its row, once it is given the `character`."""
        data, is_gm = self.cleaned_data, self.member.is_gm
        story = {passage.key: data[passage.key] for passage in OPEN_TO_ALL}
        story["gm_notes"] = data["unread"] if is_gm else ""
        if any(story.values()):
            yield partial(Profile, **story)
        if data["unread"] and not is_gm:
            yield partial(PrivateNote, author=self.member.user, text=data["unread"])
        yield from (partial(part.model, **part.values) for part in self.parts if part.is_included)

    def clean(self) -> None:
        super().clean()
        if any(part.errors for part in self.parts if part.is_included):
            self.add_error(None, "Some of its gear needs correcting.")


@cache  # no form changes these, so a long import can share them
def _words(label: str, longest: int) -> WordsField:
    return WordsField(label=label, max_length=longest, required=False, widget=forms.Textarea({"rows": 4}))


class ImportedShipForm(ShipForm):
    def __init__(
        self, data: QueryDict | None, *, member: Member, book: Rulebook, read: RecognisedShip, unread: str, secrets: str
    ) -> None:
        super().__init__(data, member=member, book=book, skill=read.values["skill"])
        self.initial = read.values | {"notes": f"{read.values['notes']}\n\n{unread}".strip(), "gm_notes": secrets}
        self.parts = []
        for index, values in enumerate(read.weapons):
            fields = ShipWeaponForm(None, book=book, skill=values["skill"]).fields
            self.parts.append(PartForm(data, f"weapon-{index}", values, {name: fields[name] for name in values}))

    def clean(self) -> None:
        if any(part.errors for part in self.parts if part.is_included):
            self.add_error(None, "Some of its weapons need correcting.")
