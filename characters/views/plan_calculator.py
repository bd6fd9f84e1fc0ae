from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from campaigns.web.pages import page
from characters.forms.plan import Calculator
from d6.planner import plan
from d6.planner.pace import adventures_forced

TEMPLATE = "characters/plan/calculator.html"


@require_safe
def plan_calculator(request: HttpRequest) -> HttpResponse:
    form = Calculator(request.GET)
    if not (form.is_valid() and form.goal.goal):
        return page(request, TEMPLATE, form=form, plan=None)
    student, teachers = form.student.sheet("the student"), form.teacher_sheets
    found = plan(form.goal.goal, student, teachers, form.book)
    return page(
        request,
        TEMPLATE,
        form=form,
        plan=found,
        teachers=[teacher.name for teacher in teachers],
        adventures=adventures_forced([lesson.step for lesson in found.lessons], student, form.book),
    )
