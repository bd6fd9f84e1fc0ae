"""The small forms of a preview: the ticks on its list, the questions that a file raises, and a spreadsheet's row."""

from collections.abc import Iterable, Sequence

from django import forms
from django.http import QueryDict

from characters.models import Character
from characters.sheet.fields import CountField
from characters.sheet.forms import WordsField
from exchange.formats.words import printable
from exchange.importing.forms.sheet import whose_choices
from exchange.importing.matching import Question
from exchange.importing.models import Import, ImportedItem
from exchange.importing.spreadsheets.columns import Cells, all_columns, main_columns
from exchange.importing.spreadsheets.comparing import AS_WRITTEN, Row


class TakingForm(forms.Form):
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
            choices = [("", "Choose…"), *((choice, choice) for choice in question.choices)]
            self.fields[question.key] = (
                forms.ChoiceField(label=question.text, choices=choices)
                if question.choices
                else CountField(question.text, required=True)
            )

    @property
    def answers(self) -> dict[str, str]:
        return {key: str(answer) for key, answer in self.cleaned_data.items()}


class RowForm(forms.Form):
    """A row's cells as text. What they mean is judged as for any other row."""

    def __init__(self, data: QueryDict | None, *, row: Row, force_skills: Sequence[str]) -> None:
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
