"""The pages that span the other features: home, the party, the inbox, and managing a character."""
