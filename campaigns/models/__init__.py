from campaigns.models.campaign import Campaign
from campaigns.models.chronicle import Adventure, Event
from campaigns.models.invitation import Invitation
from campaigns.models.member import Member, Notice, Role
from campaigns.models.user import User

__all__ = [
    "Adventure",
    "Campaign",
    "Event",
    "Invitation",
    "Member",
    "Notice",
    "Role",
    "User",
]
