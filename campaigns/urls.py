from django.urls import path

from campaigns.views import accounts, campaigns, host, members, passwords, signing_in, tokens

urlpatterns = [
    path("sign-in/", signing_in.SignIn.as_view(), name="sign_in"),
    path("sign-out/", signing_in.sign_out, name="sign_out"),
    path("sign-up/", signing_in.sign_up, name="sign_up"),
    path("join/<slug:token>/", signing_in.invitation, name="invitation"),
    path("password/", passwords.forgotten, name="forgotten_password"),
    path("password/<slug:reset_token>/", passwords.reset_password, name="reset_password"),
    path("account/", accounts.account, name="account"),
    path("account/mail/", accounts.change_email, name="change_email"),
    path("account/mail/<str:email_token>/", accounts.confirm_email, name="confirm_email"),
    path("account/tokens/", tokens.tokens, name="tokens"),
    path("account/tokens/revoke/", tokens.revoke_token, name="revoke_token"),
    path("accounts/", host.accounts, name="accounts"),
    path("accounts/invite/", host.invite_to_account, name="invite_to_account"),
    path("accounts/reset/", host.make_reset_link, name="make_reset_link"),
    path("accounts/reset/revoke/", host.revoke_reset_link, name="revoke_reset_link"),
    path("accounts/host/", host.set_host, {"is_host": True}, name="make_host"),
    path("accounts/host/end/", host.set_host, {"is_host": False}, name="unmake_host"),
    path("accounts/suspend/", host.set_suspended, {"suspended": True}, name="suspend_account"),
    path("accounts/reinstate/", host.set_suspended, {"suspended": False}, name="reinstate_account"),
    path("theme/", accounts.switch_theme, name="switch_theme"),
    path("campaigns/new/", campaigns.new_campaign, name="new_campaign"),
    path("campaigns/new/solo/", campaigns.new_campaign, {"solo": True}, name="new_solo_campaign"),
    path("campaigns/<int:campaign_id>/settings/", campaigns.campaign_settings, name="campaign_settings"),
    path("campaigns/<int:campaign_id>/delete/", campaigns.erase_campaign, name="erase_campaign"),
    path("campaigns/<int:campaign_id>/members/", members.members, name="members"),
    path("members/<int:member_id>/role/", members.change_role, name="change_role"),
    path("members/<int:member_id>/remove/", members.remove_member, name="remove_member"),
    path("invitations/<int:invitation_id>/revoke/", members.revoke_invitation, name="revoke_invitation"),
]
