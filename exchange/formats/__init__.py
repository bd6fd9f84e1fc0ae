"""File formats that importing, printing and the archive share. Nothing here touches the database."""
