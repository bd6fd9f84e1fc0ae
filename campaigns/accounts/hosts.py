"""What a host does to an account. A link is revoked when anyone who could read it loses that right."""

from django.db import transaction

from campaigns.accounts.reset_link import ResetLink
from campaigns.models import Invitation, Member, Role, User
from campaigns.refusal import Code, Refusal


@transaction.atomic
def set_host(user: User, is_host: bool, *, by: User) -> None:
    hosts = User.objects.lock_hosts(by=by)
    user.require_not_demo()
    if user in hosts and not is_host:
        if hosts == [user]:
            raise Refusal("This site needs a host. Make someone else a host first.", code=Code.LAST_IN_CHARGE)
        revoke_hosts_links()
    user.is_superuser = is_host
    user.save(update_fields=["is_superuser"])


@transaction.atomic
def set_suspended(user: User, suspended: bool, *, by: User) -> None:
    """Keep someone out, and leave all that is theirs as it is."""
    if user == by:
        raise Refusal("You can't suspend yourself.", code=Code.INVALID)
    if user in User.objects.lock_hosts(by=by) and suspended:
        revoke_hosts_links()
    user.is_active = not suspended
    user.save(update_fields=["is_active"])
    user.reset_links.all().delete()
    if suspended:
        # Or they could come back under a new name. With no other GM, `Invitation.require_open` refuses the links.
        other_gms = Member.objects.filter(campaign__members__user=user, role=Role.GM).exclude(user=user)
        Invitation.objects.filter(campaign__in=other_gms.values("campaign")).close()


def revoke_hosts_links() -> None:
    """All that the Accounts page shows to every host, whoever made them."""
    ResetLink.objects.filter(by_mail=False).delete()
    Invitation.objects.filter(grants=Invitation.Grants.ACCOUNT).close()
