from django.urls import path

from characters.views import creation, own_tables

urlpatterns = [
    path("campaigns/<int:campaign_id>/characters/new/", creation.new_character, name="new_character"),
    path("drafts/<int:draft_id>/", creation.draft, name="draft"),
    path("drafts/<int:draft_id>/choose/", creation.choose, name="choose_for_draft"),
    path("drafts/<int:draft_id>/specialize/", creation.specialize, name="specialize_draft"),
    path("drafts/<int:draft_id>/describe/", creation.describe, name="describe_draft"),
    path("drafts/<int:draft_id>/discard/", creation.discard, name="discard_draft"),
    path("campaigns/<int:campaign_id>/tables/", own_tables.campaign_tables, name="campaign_tables"),
    path("campaigns/<int:campaign_id>/tables/species/", own_tables.species, name="campaign_species"),
    path("campaigns/<int:campaign_id>/tables/template/", own_tables.template, name="campaign_template"),
    path("campaigns/<int:campaign_id>/tables/skill/", own_tables.skill, name="campaign_skill"),
    path("campaigns/<int:campaign_id>/tables/remove/", own_tables.remove, name="remove_own_row"),
]
