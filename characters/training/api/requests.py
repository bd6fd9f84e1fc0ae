"""Asking for training, the GM's answer, and the roll that ends some steps."""

from typing import Annotated

from pydantic import BaseModel, Field

from campaigns.api.bearer import Call, admit, membership
from campaigns.api.routes import TokenRouter
from campaigns.api.shapes import Label, Name, Reason, Strict, example
from campaigns.games import GameName
from campaigns.models import Member
from characters.rules.lore import secrets_from
from characters.rules.rulebook import rulebook_for
from characters.sheet.api import CharacterOut, in_the_care_of, managed_character, submitted_sheets
from characters.sheet.character import Character
from characters.sheet.fields import MOST_CREDITS
from characters.sheet.holdings import MOST_DAYS, MOST_POINTS
from characters.training.api.quotes import QuoteOut
from characters.training.api.steps import StepIn, TrainingOut, power_called
from characters.training.loading import visible_step
from characters.training.models import Override, Queue, Training
from characters.training.options import Options

router = TokenRouter("Training")

Parts = Annotated[int, Field(ge=0, le=MOST_CREDITS, description="A GM's price for a lightsaber's parts, in credits.")]


class OfferOut(QuoteOut):
    price: str = Field(
        description="Send it with the request, to be sure of paying no other.", examples=["3 CP, 3 days"]
    )
    affordable: bool = Field(description="With the CP that are left once all that is asked for has been paid.")


class RequestIn(StepIn):
    price: Label | None = Field(None, description="The quote's. If it has changed since, the request is refused.")
    exception: Reason = Field("", description="Why a rule should bend. A GM's overrides it; a player's asks the GM to.")
    paused: bool = False
    waive_dark_side: bool = Field(False, description="A GM spares the teacher their Dark Side Point.")
    parts: Parts = 0


class OverrideIn(Strict):
    """Waives the rules against the step, and may set its terms."""

    reason: Reason
    character_points: int | None = Field(None, ge=0, le=MOST_POINTS)
    days: int | None = Field(None, ge=0, le=MOST_DAYS)


class ApprovalIn(Strict):
    model_config = example(revision=0)

    revision: int = Field(ge=0, description="As you saw it. If the request has changed since, it is not approved.")
    power: Name | None = Field(None, description='Changes the pick: "" for none. If null, the pick stands.')
    waive_dark_side: bool = False
    override: OverrideIn | None = None
    parts: Parts = 0


class StepRollIn(Strict):
    model_config = example(totals=[])

    totals: list[Annotated[int, Field(ge=1, le=MOST_POINTS)]] = Field(
        [], max_length=2, description="From a GM, of real dice: the player's and then, for an attribute, the GM's."
    )


class RolledStepOut(TrainingOut):
    text: str


class DeclineIn(Strict):
    model_config = example(reason="Not before you reach Dagobah")

    reason: Reason


class WaitingOut(BaseModel):
    requests: list[TrainingOut] = Field(description="Each character's are approved in this order.")
    sheets: list[CharacterOut] = Field(description="New characters, which a GM accepts on the site.")


@router.reads("/campaigns/{int:campaign_id}/waiting", "What waits for approval: all for a GM, a player's own for them")
def waiting(request: Call, campaign_id: int) -> WaitingOut:
    member = membership(request, campaign_id, GameName.D6)
    students = in_the_care_of(member).filter(status=Character.Status.ACTIVE)
    steps = Training.objects.filter(character__in=students, state=Training.State.PENDING)
    asking = member.campaign.characters.filter(pk__in=steps.values("character")).order_by("pk")
    queues = Queue.of_each(member.campaign, asking, rulebook_for(member))
    requests = [TrainingOut.of(place.training, member, place) for queue in queues for place in queue.pending]
    return WaitingOut(requests=requests, sheets=submitted_sheets(member))


@router.reads("/characters/{int:character_id}/training/quote", "Price a step for the end of the queue", method="POST")
def quote_training(request: Call, character_id: int, body: StepIn) -> OfferOut:
    """By the campaign's own rules. Nothing is changed, so a read-only token may ask."""
    character, member = managed_character(request, character_id, GameName.D6)
    queue = Queue(character, rulebook_for(member))
    offer = Options(queue, body.step_in(queue), body.teacher_in(queue))
    quoted = dict(QuoteOut.of(offer.step, offer.quote))
    if not offer.is_priced:
        quoted["result"] = None
    affordable = offer.points_left >= 0 or not offer.quote.character_points
    return OfferOut(**quoted, price=offer.quote.price, affordable=affordable)


@router.writes("/characters/{int:character_id}/training", "Ask for a step of training")
def request_training(request: Call, character_id: int, body: RequestIn) -> TrainingOut:
    """A GM's own request is approved in the same action."""
    character, member = managed_character(request, character_id, GameName.D6)
    queue = Queue(character, rulebook_for(member))
    training = Training.objects.request(
        character,
        body.step_in(queue),
        by=request.user,
        teacher=body.teacher_in(queue),
        paused=body.paused,
        exception=body.exception,
        price=body.price,
        weapon=body.weapon_in(queue),
        parts=body.parts,
        waive_dark_side=body.waive_dark_side,
    )
    return TrainingOut.of(training, member)


@router.reads("/training/{int:training_id}", "One step, open or finished")
def training(request: Call, training_id: int) -> TrainingOut:
    step, member = _visible_step(request, training_id)
    step.redact(secrets_from(member, step.character))
    waits = step.state == Training.State.PENDING
    return TrainingOut.of(step, member, Queue(step.character, rulebook_for(member)).place_of(step) if waits else None)


@router.writes("/training/{int:training_id}/approve", "Approve a request, which takes the CP (GM)")
def approve_training(request: Call, training_id: int, body: ApprovalIn) -> TrainingOut:
    step, member = _visible_step(request, training_id)
    step.approve(
        by=request.user,
        revision=body.revision,
        parts=body.parts,
        power=body.power and power_called(body.power, rulebook_for(member)),
        waive_dark_side=body.waive_dark_side,
        override=Override(**dict(body.override)) if body.override else None,
    )
    return TrainingOut.of(step, member)


@router.writes("/training/{int:training_id}/decline", "Decline a request (GM)")
def decline_training(request: Call, training_id: int, body: DeclineIn) -> TrainingOut:
    step, member = _visible_step(request, training_id)
    step.decline(by=request.user, reason=body.reason)
    return TrainingOut.of(step, member)


@router.writes("/training/{int:training_id}/cancel", "Withdraw a request, or cancel an approved step for a refund")
def cancel_training(request: Call, training_id: int) -> TrainingOut:
    step, member = _visible_step(request, training_id)
    step.cancel(by=request.user)
    return TrainingOut.of(step, member)


@router.writes("/training/{int:training_id}/roll", "Make the roll that ends an attribute's or a lightsaber's step")
def roll_for_training(request: Call, training_id: int, body: StepRollIn) -> RolledStepOut:
    step, member = _visible_step(request, training_id)
    text = step.roll_for_it(by=request.user, totals=body.totals)
    return RolledStepOut.of(step, member, text=text)


def _visible_step(call: Call, training_id: int) -> tuple[Training, Member]:
    step, member = visible_step(call, training_id)
    admit(call, member.campaign)
    return step, member
