from characters.models import Apprenticeship, TeacherSearch
from tests.access.roles import GM, MANAGERS, MEMBERS, Split
from tests.cast import pip

ROUTES = {
    **dict.fromkeys(["campaign", "enter_character", "power_picker", "inbox", "sheet", "ledger"], MEMBERS),
    **dict.fromkeys(["training", "claim"], MEMBERS),
    "teachers": Split(get=MEMBERS, post=GM),
    **dict.fromkeys(["edit_opening", "discard_opening", "manage", "retire", "bring_back", "train"], MANAGERS),
    **dict.fromkeys(["choose_power", "change_teacher", "log_days", "rush", "roll_for_step", "cancel"], MANAGERS),
    **dict.fromkeys(["ask_again", "pause", "resume", "move_earlier", "agree_to_all", "end_apprenticeship"], MANAGERS),
    "build_lightsaber": MANAGERS,
    **dict.fromkeys(["teacher", "seek_teacher", "withdraw_search"], MANAGERS),
    "answer_search": GM,
    "consent": frozenset({"player"}),
    **dict.fromkeys(["approve", "new_teacher"], GM),
    **dict.fromkeys(["correct", "note_session", "accept_opening", "send_opening_back", "refuse_claim"], GM),
    **dict.fromkeys(
        ["adjust", "undo", "take_from_next_award", "override", "decline", "let_go_on", "enter_step_roll"], GM
    ),
}


def arguments(table, character):
    student = table.character("Bo", by=table.other)
    teacher = table.teacher(character)
    TeacherSearch.objects.begin(character, "A duellist", by=table.gm)
    return {
        "teacher_id": teacher.pk,
        "character_id": character.pk,
        "training_id": table.ask(character, pip("control"), teacher).pk,
        "entry_id": table.award({character: 3}).entries.get().pk,
        "apprenticeship_id": Apprenticeship.objects.arrange(teacher=character, student=student, by=table.gm).pk,
    }
