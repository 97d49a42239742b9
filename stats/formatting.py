"""How times are written."""


def clock(ms: int, *, digits: int = 3) -> str:
    """Write a time as the board's clock does: 0:09.210, or 1:02:09.210."""
    seconds, fraction = divmod(ms, 1000)
    minutes, seconds = divmod(seconds, 60)
    hours, minutes = divmod(minutes, 60)
    whole = f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"
    return f"{whole}.{f'{fraction:03}'[:digits]}" if digits else whole
