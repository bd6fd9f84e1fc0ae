"""The Jedi's path in the demo."""

from campaigns.models import User
from characters.journal import ranks
from characters.journal.models import Voice
from characters.models import Character, Currency, Entry, LessonNote, Training
from d6.training import Advance, Step
from d6.training.steps import Blade

# By the power that the lesson brought, or its subject: the student's note, and the teacher's or the GM's.
TESSAS_NOTES = {
    "Hibernation Trance": (
        "I meant to sleep for an hour. I woke two days later, with a bird's nest begun in my hood.",
        "She went under at the first try. Next time we shall practise coming back.",
    ),
    "Danger Sense": ("He threw pears at me for two days. At last I caught one that I hadn't seen.", ""),
    "Sense Force": ("", "You asked where the Force is. Come back when you have found a place where it is not."),
    "Emptiness": ("Nothing happened for three days. Master Dace says that this was the lesson.", ""),
}
JORANS_NOTES = {
    "Concentration": ("Like picking a lock, except that I am also the lock.", "He fidgets less than he believes."),
    "Control Pain": (
        "Tessa says it doesn't stop hurting, you just stop arguing with it.",
        "My first student. I said everything that Maru said to me, and only now understood it.",
    ),
    "Second Chance": ("Green. I didn't choose that: the crystal did.", "It hums a little flat, and it works."),
}


def walk(tessa: Character, joran: Character, *, gm: User) -> None:
    assert joran.owner
    design = Step(Advance.LIGHTSABER, "Second Chance", blade=Blade("green"))
    saber = Training.objects.request(joran, design, by=joran.owner.user)
    saber.move_earlier(by=joran.owner.user)
    saber.approve(by=gm, parts=60)
    Entry.objects.adjust(joran, {Currency.DAYS: saber.days}, by=gm, reason="Every night watch since Kessel.")
    saber.roll_for_it(by=gm, totals=[26])
    _write_notes(tessa, TESSAS_NOTES, gm)
    _write_notes(joran, JORANS_NOTES, gm)
    ranks.confer(tessa, "Apprentice of the Hives", by=gm)


def _write_notes(student: Character, notes: dict[str, tuple[str, str]], gm: User) -> None:
    assert student.owner
    for lesson in student.trainings.filter(state=Training.State.DONE):
        own, answer = notes.get(lesson.power or lesson.subject, ("", ""))
        player = lesson.teacher and lesson.teacher.player
        LessonNote.objects.write(lesson, {Voice.STUDENT: own}, by=student.owner.user)
        voice = Voice.TEACHER if lesson.teacher else Voice.GM
        LessonNote.objects.write(lesson, {voice: answer}, by=player.user if player else gm)
