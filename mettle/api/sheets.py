from pydantic import BaseModel, Field

from campaigns.api.bearer import Call
from campaigns.api.routes import TokenRouter
from campaigns.games import GameName
from characters.sheet.api import CharacterOut, visible_character
from mettle.api.purchases import MettleStepOut, PurchaseOut
from mettle.learning import Prospects
from mettle.sheet import Sheet

router = TokenRouter("Mettle")


class RankOut(BaseModel):
    name: str
    rank: int


class MettleSkillOut(RankOut):
    talent: str = Field(description="The one that it narrows.")


class MettleSheetOut(CharacterOut):
    traits: dict[str, int] = Field(examples=[{"strength": 8}])
    talents: list[RankOut]
    skills: list[MettleSkillOut]
    spells: list[RankOut]
    requests: list[PurchaseOut] = Field(description="Those that wait. Only for its player and the GMs.")
    offers: list[MettleStepOut] = Field(description="What could be asked for next. Only for the same.")


@router.reads("/mettle/characters/{int:character_id}", "A Mettle sheet")
def mettle_sheet(request: Call, character_id: int) -> MettleSheetOut:
    character, member = visible_character(request, character_id, GameName.METTLE)
    character.require_accepted()
    sheet, requests, offers = Sheet.of(character), [], []
    if character.is_managed_by(member) and character.is_active:
        ahead = Prospects(character)
        requests = [PurchaseOut.standing(purchase) for purchase in ahead.waiting]
        steps = [*ahead.talents, *ahead.skills, *ahead.spells]
        offers = [MettleStepOut.of(step, ahead.rules.xp_price) for step in steps if not step.is_past_the_cap]
    return MettleSheetOut.of(
        character,
        member,
        traits={name.lower(): score for name, score in sheet.traits.items()},
        talents=[RankOut(name=str(talent), rank=rank) for talent, rank in sheet.talents.items()],
        skills=[MettleSkillOut(name=str(each), rank=rank, talent=each.narrows) for each, rank in sheet.skills.items()],
        spells=[RankOut(name=str(spell), rank=rank) for spell, rank in sheet.spells.items()],
        requests=requests,
        offers=offers,
    )
