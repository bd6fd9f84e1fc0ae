"""The journal on paper, the earliest first."""

from campaigns.models import Member
from characters.journal.ranks import rank_of
from characters.journal.reading import Journal, Record
from characters.models import Character
from exchange.printing.printout.parts import Chapter, Dated, Passage, PrintedJournal

MOST_RECORDS = 200


def printed_journal(character: Character, reader: Member) -> PrintedJournal | None:
    """None until it has more than its opening."""
    records, has_more = Journal(character, reader).page(MOST_RECORDS)
    if len(records) < 2:
        return None
    chapters: list[Chapter] = []
    for record in reversed(records):
        if not chapters or chapters[-1].title != record.chapter:
            chapters.append(Chapter(record.chapter, []))
        chapters[-1].items.append(_dated(record))
    caption = f"The latest {MOST_RECORDS} items. The earlier ones are on the Journal page." if has_more else ""
    return PrintedJournal(rank_of(character), caption, chapters)


def _dated(record: Record) -> Dated:
    teacher = record.lesson and record.lesson.teacher
    detail = f"With {teacher} · {record.detail}" if teacher else record.detail
    notes = [Passage(note.author, note.text) for note in record.notes]
    return Dated(record.date, [milestone.text for milestone in record.milestones], record.title, detail, notes)
