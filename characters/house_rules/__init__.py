"""The GM's changes to the rules, the powers and the tables. They reach into drafts and queues."""
