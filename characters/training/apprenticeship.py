from django.core.exceptions import PermissionDenied
from django.db import models
from django.db.models import F, Q
from django.urls import reverse

from campaigns.models import Member, Role, User
from campaigns.refusal import Code, Refusal
from characters.sheet import referee
from characters.sheet.character import Character
from characters.sheet.holdings import Currency


class ApprenticeshipQuerySet(models.QuerySet["Apprenticeship"]):
    def open_for_study(self) -> "ApprenticeshipQuerySet":
        active = self.filter(state=Apprenticeship.State.ACTIVE, teacher__status=Character.Status.ACTIVE)
        return active.exclude(referee.appointed().is_dead("teacher"))

    def unended(self) -> "ApprenticeshipQuerySet":
        return self.exclude(state=Apprenticeship.State.ENDED)

    def arrange(self, *, teacher: Character, student: Character, by: User) -> "Apprenticeship":
        """The GM lets one character study with another. A teacher who has a player is asked first."""
        with student.changing(by) as member:
            member.require_gm()
            teacher.refresh_from_db()
            if teacher == student:
                raise Refusal("Nobody teaches themselves.", field="teacher")
            if teacher.campaign_id != student.campaign_id:
                raise Refusal("A teacher and a student must be in one campaign.", field="teacher")
            teacher.campaign = student.campaign
            for character in (teacher, student):
                character.require_active()
                referee.require_alive(character)
            if self.unended().filter(teacher=teacher, student=student).exists():
                text = f"{student} studies with {teacher} already, or has asked to."
                raise Refusal(text, field="teacher", code=Code.ALREADY_DONE)
            bond = self.create(teacher=teacher, student=student)
            if teacher.player:
                bond.ask_consent()
            else:
                bond.begin(by)
            return bond


class Apprenticeship(models.Model):
    """Leave for one character to study with another."""

    class State(models.TextChoices):
        OFFERED = "offered", "Waiting for consent"
        ACTIVE = "active"
        ENDED = "ended"

    teacher = models.ForeignKey(Character, models.CASCADE, related_name="mentorships")
    student = models.ForeignKey(Character, models.CASCADE, related_name="apprenticeships")
    state = models.CharField(max_length=10, choices=State, default=State.OFFERED)
    agreed_by = models.ForeignKey(
        User, models.SET_NULL, null=True, related_name="+", help_text="Who last said yes for the teacher."
    )
    began_on = models.PositiveIntegerField(null=True, help_text="A day of the campaign's calendar.")
    ended_on = models.PositiveIntegerField(null=True)

    objects = ApprenticeshipQuerySet.as_manager()

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["teacher", "student"], condition=~Q(state="ended"), name="one_bond_a_pair"),
            models.CheckConstraint(condition=~Q(teacher=F("student")), name="nobody_is_their_own_apprentice"),
        ]

    def __str__(self) -> str:
        return f"{self.student} with {self.teacher}"

    @property
    def risks_teacher(self) -> bool:
        """Whether a lesson, as things stand, could give the teacher a Dark Side Point."""
        tainted = self.student.balances()[Currency.DSP] and self.student.campaign.rules.teacher_dark_side
        return bool(tainted and self.teacher.is_living)

    def takes_consent_from(self, member: Member) -> bool:
        return self.teacher.is_spoken_for_by(member)

    def ask_consent(self) -> None:
        self.teacher.campaign.write.asked(self, f"Will {self.teacher} teach {self.student}?")

    def consent(self, *, by: User) -> None:
        with self.student.changing(by) as member:
            self.refresh_from_db()
            if not self.takes_consent_from(member):
                raise PermissionDenied(f"Only {self.teacher}'s player can agree to this.")
            if self.state != Apprenticeship.State.OFFERED:
                raise Refusal("That has been answered already.", code=Code.ALREADY_DONE)
            self.begin(by)

    def begin(self, by: User) -> None:
        self.state, self.began_on = Apprenticeship.State.ACTIVE, self.began_on or self.student.campaign.day
        self.agreed_by = by
        self.save()
        self.student.tell(f"{self.student} can now study with {self.teacher}.", unless=by, routine=True)

    def end(self, *, by: User) -> None:
        """A GM ends it, or the teacher's player refuses or withdraws. Steps with this teacher then wait."""
        with self.student.changing(by) as member:
            self.refresh_from_db()
            self.teacher.require_manager(member)
            if self.state == Apprenticeship.State.ENDED:
                raise Refusal("That has ended already.", code=Code.ALREADY_DONE)
            self.state, self.ended_on = Apprenticeship.State.ENDED, member.campaign.day
            lessons = self.student.trainings.filter(teacher=self.teacher)
            for news in [lesson.teacher_gone_news for lesson in lessons.open()] or [self._ended_news()]:
                self.student.tell(news, unless=by)
            if not member.is_gm:
                member.campaign.tell_gms(self._ended_news(), url=reverse("teachers", args=[member.campaign_id]))
            if self.teacher.kind != Character.Kind.PLAYER and self.began_on == self.ended_on and not lessons.exists():
                self.began_on = None  # it was a slip, and a teacher who was never met is hidden again
            self.save()

    def _ended_news(self) -> str:
        return f"{self.teacher} {'no longer teaches' if self.began_on else 'will not teach'} {self.student}."


def taught_by(member: Member) -> Q:
    """Of a row with a `teacher`: this member speaks for them. A GM does for all that no player has."""
    return Q(teacher__owner=None) | Q(teacher__owner__role=Role.GM) if member.is_gm else Q(teacher__owner=member)
