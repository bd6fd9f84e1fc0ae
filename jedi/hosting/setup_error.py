class SetupError(Exception):
    """Something that the host has to put right. The message is one line, and says how."""
