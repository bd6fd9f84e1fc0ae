"""Running the site: its private database, the web server, backups and limits on requests."""
