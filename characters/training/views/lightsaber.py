"""The page on which a lightsaber is designed, and those on the sheet are improved."""

from django import forms
from django.http import HttpResponse, QueryDict

from campaigns.refusal import Code, Refusal
from campaigns.web.pages import Request, done, page, refusals_on
from characters.sheet.loading import managed_character
from characters.training.forms import PartsField
from characters.training.models import Queue, Training
from characters.training.views.new_step import outcome
from d6.training import Advance, Quote, Step
from d6.training.lightsaber import COLOURS, LONGEST_NAME, MOST_MONTHS, Attempt
from d6.training.steps import Blade

MONTHS = range(1, MOST_MONTHS + 1)


class BuildForm(forms.Form):
    name = forms.CharField(label="Its name", max_length=LONGEST_NAME)
    colour = forms.ChoiceField(choices=[(colour, colour) for colour in COLOURS], initial=COLOURS[0])
    short = forms.BooleanField(label="A short blade: 4D instead of 5D, and easier to wield", required=False)
    months = forms.TypedChoiceField(choices=[(months, months) for months in MONTHS], coerce=int, initial=MOST_MONTHS)
    parts = PartsField()

    @property
    def step(self) -> Step:
        data = self.cleaned_data
        return Step(Advance.LIGHTSABER, data["name"], blade=Blade(data["colour"], data["short"], data["months"]))


class ImproveForm(forms.Form):
    parts = PartsField()

    def __init__(self, data: QueryDict | None, queue: Queue) -> None:
        super().__init__(data, prefix="improve")
        weapons = {str(pk): weapon for pk, weapon in queue.lightsabers.items()}
        gone = {"invalid_choice": "That lightsaber is no longer on the sheet."}
        choices = list(weapons.items())
        self.fields["weapon"] = forms.TypedChoiceField(choices=choices, coerce=weapons.get, error_messages=gone)

    @property
    def step(self) -> Step:
        return Step(Advance.BLADE, self.cleaned_data["weapon"].name)


def build_lightsaber(request: Request, character_id: int) -> HttpResponse:
    character, member = managed_character(request, character_id)
    character.require_active()
    if not character.is_living:
        raise Refusal(f"A {character.kind} builds nothing.", code=Code.INVALID)
    queue, posted, improving = Queue(character), request.method == "POST", "improve-weapon" in request.POST
    build = BuildForm(request.POST if posted and not improving else None)
    improve = ImproveForm(request.POST if improving else None, queue)
    if (form := improve if improving else build).is_valid():
        with refusals_on(form):
            weapon, parts = form.cleaned_data.get("weapon"), form.cleaned_data["parts"]
            training = Training.objects.request(character, form.step, by=request.user, weapon=weapon, parts=parts)
            return done(request, outcome(training), request.path)

    def offer(step: Step) -> tuple[Quote, Attempt]:
        return queue.quote(step, None, queue.final_sheet), Attempt.at(step, queue.final_sheet, queue.book)

    designs = {months: Blade(COLOURS[0], months=months) for months in MONTHS}
    blades = {weapon: blade for weapon in queue.lightsabers.values() if (blade := weapon.blade)}
    return page(
        request,
        "characters/lightsaber.html",
        member=member,
        character=character,
        queue=queue,
        build=build,
        improve=improve,
        builds={months: offer(Step(Advance.LIGHTSABER, "it", blade=blade)) for months, blade in designs.items()},
        improvements={each: offer(Step(Advance.BLADE, each.name, blade=blade)) for each, blade in blades.items()},
    )
