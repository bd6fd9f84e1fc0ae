"""A private PostgreSQL in the data folder, for hosts that name no DATABASE_URL. Start reading at `sharing`."""
