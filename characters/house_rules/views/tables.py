"""The GM's pages for the campaign's species, templates and skills. `?name=` picks the row to correct."""

from collections.abc import Mapping
from typing import TypeVar

from django.forms import model_to_dict
from django.http import Http404, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_POST

from campaigns.models import Member
from campaigns.refusal import Code, Refusal
from campaigns.web.edits import editing
from campaigns.web.pages import DAMAGED, Request, done, gm_membership, page, posted, refusals_on
from characters.house_rules.table_forms import RowForm, SkillForm, SpeciesForm, TemplateForm
from characters.house_rules.tables import CampaignTables, OwnTable
from characters.rules.rulebook import rulebook, templates
from powers import tables

T = TypeVar("T")


def campaign_tables(request: Request, campaign_id: int) -> HttpResponse:
    member = gm_membership(request, campaign_id)
    own_tables = CampaignTables(member.campaign)
    own = {table: set(own_tables.rows(table).values_list("name", flat=True)) for table in OwnTable}
    return page(request, "characters/tables/list.html", member=member, own=own)


def species(request: Request, campaign_id: int) -> HttpResponse:
    member = gm_membership(request, campaign_id)
    form = editing(SpeciesForm(posted(request), named(request, rulebook(member.campaign).species)))
    if form.is_valid():
        with refusals_on(form):
            if form.has_changed():
                CampaignTables(member.campaign).save_species(form.row, by=request.user, new=form.new)
            return back_to_tables(request, member, f"{form.row['name']} is saved.")
    return row_page(request, member, OwnTable.SPECIES, form)


def template(request: Request, campaign_id: int) -> HttpResponse:
    member = gm_membership(request, campaign_id)
    form = editing(TemplateForm(posted(request), named(request, templates(member.campaign)), rulebook(member.campaign)))
    if form.is_valid():
        with refusals_on(form):
            if form.has_changed():
                CampaignTables(member.campaign).save_template(form.row, by=request.user, new=form.new)
            return back_to_tables(request, member, f"{form.row['name']} is saved.")
    return row_page(request, member, OwnTable.TEMPLATE, form)


def skill(request: Request, campaign_id: int) -> HttpResponse:
    member = gm_membership(request, campaign_id)
    built_in = {row["name"]: {**row, "advanced": row["advanced"] == "yes"} for row in tables.rows("skills")}
    own = {skill.name: model_to_dict(skill) for skill in member.campaign.own_skills.all()}
    form = SkillForm(posted(request), named(request, built_in | own) or {"attribute": request.GET.get("attribute")})
    editing(form)
    if form.is_valid():
        with refusals_on(form):
            if form.has_changed():
                CampaignTables(member.campaign).save_skill(**form.cleaned_data, by=request.user, new=form.new)
            return back_to_tables(request, member, f"The skill {form.cleaned_data['name']} is saved.")
    return row_page(request, member, OwnTable.SKILL, form)


@require_POST
def remove(request: Request, campaign_id: int) -> HttpResponse:
    member = gm_membership(request, campaign_id)
    name = request.POST.get("name", "")
    if request.POST.get("table") not in list(OwnTable) or "\0" in name:
        raise Refusal(DAMAGED, code=Code.INVALID)
    table = OwnTable(request.POST["table"])
    CampaignTables(member.campaign).remove(table, name, by=request.user)
    return back_to_tables(
        request, member, f"The {table} {name} is {'as built in' if name in table.built_in else 'gone'}."
    )


def named(request: Request, rows: Mapping[str, T]) -> T | None:
    name = request.GET.get("name")
    if name and name not in rows:
        raise Http404
    return rows[name] if name else None


def row_page(request: Request, member: Member, table: OwnTable, form: RowForm) -> HttpResponse:
    name = form.initial.get("name", "")
    is_own = CampaignTables(member.campaign).rows(table).filter(name=name).exists()
    return page(request, f"characters/tables/{table}.html", member=member, kind=table, name=name, own=is_own, form=form)


def back_to_tables(request: Request, member: Member, news: str) -> HttpResponse:
    return done(request, news, reverse("campaign_tables", args=[member.campaign_id]))
