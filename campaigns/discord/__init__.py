"""Posting to a Discord channel: `api` speaks to Discord, and `outbox` keeps that off the request's thread."""
