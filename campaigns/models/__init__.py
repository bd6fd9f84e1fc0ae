from campaigns.models.campaign import Campaign
from campaigns.models.chronicle import Adventure, Event
from campaigns.models.guess import Guess
from campaigns.models.invitation import Invitation
from campaigns.models.member import Member, Notice, Role
from campaigns.models.reset_link import ResetLink
from campaigns.models.submission import Submission
from campaigns.models.token import Receipt, Token
from campaigns.models.user import User

__all__ = [
    "Adventure",
    "Campaign",
    "Event",
    "Guess",
    "Invitation",
    "Member",
    "Notice",
    "Receipt",
    "ResetLink",
    "Role",
    "Submission",
    "Token",
    "User",
]
