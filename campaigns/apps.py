from importlib import import_module

from django.apps import AppConfig


class CampaignsConfig(AppConfig):
    name = "campaigns"

    def ready(self) -> None:
        """Load the features' own models. They import `campaigns.models`, so it can't import them."""
        for module in ("accounts.lockout", "accounts.reset_link", "api.models", "discord.models", "web.once"):
            import_module(f"campaigns.{module}")
