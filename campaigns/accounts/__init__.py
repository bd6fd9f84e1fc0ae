"""Signing in, passwords and the host's page. `User` is in `campaigns.models`, as a campaign's records name it."""
