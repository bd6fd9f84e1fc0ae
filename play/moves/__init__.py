"""What a character can do at the table. Each move takes the actor as `by`, and checks them under the lock."""
