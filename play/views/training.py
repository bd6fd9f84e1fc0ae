"""Train: what a character has gained, and what to do next. It is here because suggestions go by the rolls made."""

from collections import Counter, defaultdict
from fractions import Fraction
from functools import cached_property

from django.db.models import Exists, IntegerField, OuterRef, Value
from django.db.models.functions import Cast
from django.http import HttpResponse, HttpResponseRedirect
from django.views.decorators.http import require_POST, require_safe

from campaigns.models import Member
from campaigns.web.pages import Request, back, done, page, refusals_on
from characters.calendar.calendar import Calendar
from characters.calendar.forms import SessionForm
from characters.models import Character
from characters.plans.outlook import Outlook
from characters.plans.suggestions import Rolled, Suggestion, Suggestions
from characters.sheet import referee
from characters.sheet.loading import gms_character, managed_character, visible_character
from characters.training.news import News
from characters.training.reading import SheetReading
from d6.circumstances import AnswerError
from d6.condition import Condition
from d6.power_use import Use, chance_of_all, usual_answers
from d6.powers import Power
from play.actors import actor_in
from play.models import Part, Roll

RECENT_MOVES = 200


class TrainingHome(SheetReading):
    @cached_property
    def news(self) -> News:
        return News(self.character, self.member)

    @cached_property
    def pinned(self) -> Outlook | None:
        character = self.character
        return character.pinned_plan.outlook(self.queue) if hasattr(character, "pinned_plan") else None

    @cached_property
    def is_dead(self) -> bool:
        return referee.is_dead(self.character)

    @cached_property
    def suggestions(self) -> list[Suggestion]:
        return Suggestions(self.queue, self.rolled, self.pinned).best if self.trains and not self.is_dead else []

    @property
    def must_roll(self) -> bool:
        """Then the queue comes before the suggestions."""
        return self.trains and any(map(self.queue.awaits_roll, self.queue.steps))

    @cached_property
    def rolled(self) -> Rolled:
        """Secret rolls are left out, since a suggestion would tell the player of them."""
        recent = self.character.moves.order_by("-id").values("pk")[:RECENT_MOVES]
        rolls = Roll.objects.filter(move__in=recent, secret=False, taken_back=False).order_by()
        in_the_open = Exists(Roll.objects.filter(move=OuterRef("move"), secret=False, taken_back=False))
        parts = Part.objects.filter(in_the_open, character=self.character).exclude(skills=[]).order_by("-id")
        in_scenes = parts.values_list("skills", Cast(Value(None), IntegerField()))[:RECENT_MOVES]
        rolled: defaultdict[str, Counter[int | None]] = defaultdict(Counter)
        for named, difficulty in rolls.of_dice().values_list("terms__0__0", "difficulty").union(in_scenes, all=True):
            for skill in named if isinstance(named, list) else [str(named).lower().removeprefix("(a) ")]:
                rolled[skill][difficulty] += 1
        return rolled

    def opened_by(self, power: Power) -> list[str]:
        """Without the powers of the dark side, which no card should recommend."""
        powers, sheet = self.queue.book.powers, self.queue.sheet
        return [
            name for name in powers.leads_to(power.name) if not (sheet.knows(name) or powers[name].dark_side_points)
        ]

    def odds_of(self, power: Power) -> Fraction | None:
        """Of using it unhurt, simply, and one skill a round. None where that takes a number from the table."""
        actor = actor_in(self.character, Condition())
        try:
            return chance_of_all(Use(power, usual_answers(Use(power), actor, {}), slowly=True).steps(actor))
        except AnswerError:
            return None


@require_safe
def training_home(request: Request, character_id: int) -> HttpResponse:
    character, member = visible_character(request, character_id)
    if not (character.is_accepted and character.is_living):
        return HttpResponseRedirect(character.get_absolute_url())
    return _home_page(request, character, member)


def _home_page(request: Request, character: Character, member: Member, form: SessionForm | None = None) -> HttpResponse:
    """Only a lone player's page has the form, unless it comes back with errors."""
    home = TrainingHome(character, member)
    if home.manages:
        home.news.mark_seen()
    if not form and member.campaign.solo and member.is_gm and home.trains and character.kind == Character.Kind.PLAYER:
        form = SessionForm(campaign=member.campaign)
    # A laptop's sheet asks for the top of this page, as its third column.
    template = "play/training/column.html" if request.htmx else "play/training/page.html"
    return page(request, template, member=member, character=character, home=home, session_form=form)


@require_POST
def note_session(request: Request, character_id: int) -> HttpResponse:
    character, member = gms_character(request, character_id)
    character.require_active()
    form = SessionForm(request.POST, campaign=member.campaign)
    if form.is_valid():
        with refusals_on(form):
            Calendar(member.campaign).note_session(character, by=request.user, **form.cleaned_data)
            return done(request, "Noted on the ledger.", character.training_url)
    return _home_page(request, character, member, form)


@require_POST
def put_news_away(request: Request, character_id: int) -> HttpResponse:
    character, member = managed_character(request, character_id)
    News(character, member).mark_seen(put_away=True)
    return HttpResponseRedirect(back(request, character.training_url))
