"""What the demo's students are told of their teachers, and one search that waits for the GM."""

from campaigns.models import Campaign, User
from characters.models import TeacherSearch
from characters.sheet.story import INTRODUCTION, Story

INTRODUCTIONS = {
    "Master Oren Dace": "He will have you carry water to the hives for a week before he says a word about the Force. "
    "By then, he claims, you have had the first lesson.",
    "The Tython Shard": "A sliver of green crystal, warm to the touch. Its keeper wakes only for a question that you "
    "have tried to answer yourself.",
    "Tessa Vhorn": "She stays one lesson ahead of you, and admits it.",
}
WISH = "A pilot who has flown the Maw and lived. I'll ask in every cantina from here to Kessel, and I can pay."


def introduce_teachers(campaign: Campaign, gm: User) -> None:
    for name, words in INTRODUCTIONS.items():
        Story(campaign.characters.get(name=name), campaign.member(gm)).write(INTRODUCTION, words)
    brix = campaign.characters.get(name="Brix Callo")
    TeacherSearch.objects.begin(brix, WISH, by=brix.owner.user if brix.owner else gm)
