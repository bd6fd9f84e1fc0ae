"""The server's half of live updates. `campaigns.writes` is the writer's, and static/live.js the browser's.

`route` holds a stream open for each visible page, `listener` hears from PostgreSQL which campaign changed, and `hub`
works out which of that campaign's streams should hear of it.
"""
