"""How times are written."""


def clock(ms: int, *, digits: int = 3) -> str:
    """Write a time as the board's clock does: 0:09.210."""
    seconds, fraction = divmod(ms, 1000)
    minutes, seconds = divmod(seconds, 60)
    whole = f"{minutes}:{seconds:02}"
    return f"{whole}.{f'{fraction:03}'[:digits]}" if digits else whole
