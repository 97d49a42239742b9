class LaunchError(Exception):
    """Something that the operator must put right. The message is one line, and says what."""
