"""What the pages say of a mistake's schedule, and of the search for more."""

from datetime import timedelta

from django.template.defaultfilters import pluralize
from django.utils import timezone

from learn.mistakes.examining import GAMES_A_DAY, Run
from learn.mistakes.schedule import Result, is_due
from learn.models import Mistake

_COUNTED = {
    Result.RIGHT.value: "Your first answer was right.",
    Result.NUDGED.value: "Your first answer was right, after a nudge.",
    Result.MISSED.value: "Your first try counted as a miss.",
}
_NUDGED = "After a nudge, it comes back even if you are right."


def _roughly(wait: timedelta) -> str:
    hours = max(1, round(wait / timedelta(hours=1)))
    days = round(hours / 24)
    if hours < 24:
        return "an hour" if hours == 1 else f"{hours} hours"
    if days < 14:
        return "a day" if days == 1 else f"{days} days"
    return f"{round(days / 7)} weeks"


def _returns(mistake: Mistake) -> str:
    if mistake.due_at is None:
        return "It is learnt, and will not come back."
    if is_due(mistake):
        return "It is due again now."
    return f"It comes back in {_roughly(mistake.due_at - timezone.now())}."


def before_answering(mistake: Mistake) -> str:
    if not is_due(mistake):
        return f"This try does not count. {_returns(mistake)}"
    return _NUDGED if mistake.nudged else "Your first answer counts."


def after_answering(mistake: Mistake, showing: int) -> str:
    """It rests on what is stored alone, so a resend or a second tab is told the same."""
    if showing == mistake.showings:
        return _NUDGED
    return f"{_COUNTED[mistake.last_result]} {_returns(mistake)}"


def status(run: Run) -> str:
    if run.is_over_limit:
        return f"The limit is {GAMES_A_DAY} games a day. The rest are looked at tomorrow."
    if run.is_busy:
        return "The site is busy, so the rest of your games will take a little longer."
    if waiting := run.left + run.postponed:
        return f"Looking through your games: {waiting} to go."
    if run.secret:
        return (
            f"{run.secret} game{pluralize(run.secret, ' waits,s wait')} while others can still"
            f" compete on {pluralize(run.secret, 'its board,their boards')}. A Daily waits until"
            " its ranking closes."
        )
    return ""
