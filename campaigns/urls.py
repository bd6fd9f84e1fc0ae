from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from campaigns.forms.accounts import SignInForm
from campaigns.views import accounts, campaigns, members

urlpatterns = [
    path("sign-in/", LoginView.as_view(template_name="campaigns/sign_in.html", form_class=SignInForm), name="sign_in"),
    path("sign-out/", LogoutView.as_view(), name="sign_out"),
    path("join/<slug:token>/", accounts.invitation, name="invitation"),
    path("account/", accounts.account, name="account"),
    path("account/invite/", accounts.invite_to_account, name="invite_to_account"),
    path("theme/", accounts.switch_theme, name="switch_theme"),
    path("campaigns/new/", campaigns.new_campaign, name="new_campaign"),
    path("campaigns/new/solo/", campaigns.new_campaign, {"solo": True}, name="new_solo_campaign"),
    path("campaigns/<int:campaign_id>/settings/", campaigns.campaign_settings, name="campaign_settings"),
    path("campaigns/<int:campaign_id>/delete/", campaigns.erase_campaign, name="erase_campaign"),
    path("campaigns/<int:campaign_id>/chronicle/", campaigns.chronicle, name="chronicle"),
    path("campaigns/<int:campaign_id>/members/", members.members, name="members"),
    path("members/<int:member_id>/role/", members.change_role, name="change_role"),
    path("members/<int:member_id>/remove/", members.remove_member, name="remove_member"),
    path("invitations/<int:invitation_id>/revoke/", members.revoke_invitation, name="revoke_invitation"),
]
