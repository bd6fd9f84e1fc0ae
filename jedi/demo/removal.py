"""Take the demo off a site, and leave whatever real people have made."""

from django.db import transaction

from campaigns.models import Campaign, Role, User
from d6.words import counted, listed
from jedi.account_deletion.deletion import delete_account
from jedi.demo.story import CAMPAIGN
from jedi.hosting.setup_error import SetupError


@transaction.atomic
def remove(*, force: bool = False) -> list[str]:
    """Returns what was done. With `force`, other campaigns that only demo accounts are in go too."""
    if not (accounts := list(User.objects.filter(is_demo=True))):
        return ["There is no demo here."]
    theirs = Campaign.objects.filter(members__user__in=accounts).distinct().order_by("id")
    unshared = theirs.exclude(members__user__is_demo=False)
    if (own_work := unshared.exclude(name=CAMPAIGN)) and not force:
        raise SetupError(
            f"Only demo accounts are in {listed(map(str, own_work))}, which would be deleted too. "
            "Invite a real account there first, or give --force."
        )
    done = [_keep_or_delete(campaign) for campaign in theirs]
    for account in accounts:
        delete_account(account)
    return [*done, f"Deleted {counted(len(accounts), 'demo account')}."]


def _keep_or_delete(campaign: Campaign) -> str:
    gm = campaign.members.filter(role=Role.GM)[0].user
    if not (real := campaign.members.filter(user__is_demo=False)):
        campaign.erase(by=gm)
        return f"Deleted {campaign}."
    new_gm = real.filter(role=Role.GM).first() or real[0]
    new_gm.change_role(Role.GM, by=gm)
    return f"Kept {campaign}, with {new_gm} as its GM."
