"""Which games rank: in a Daily, on the tables of best wins, in runs of games, and for stars."""

from games.engine import LEVELS
from games.models import CUSTOM, Game, Standing
from games.modes import Reward


def why_not_ranked(game: Game) -> str | None:
    """Return, in words for its player, why a game is on no table of times; None if it ranks."""
    if game.standing == Standing.DISQUALIFIED:
        return "A moderator disqualified this game."
    if reason := why_never_ranked(game):
        return reason
    if game.daily and game.daily.voided:
        return "This Daily was voided, so nobody ranks in it. It still counts for streaks."
    if game.standing == Standing.HELD:
        return "This win is held for review. It ranks once a moderator has cleared it."
    return None


def counts_for_stars(game: Game) -> bool:
    """Say whether a game is of the kind that the leaderboard of stars counts."""
    return Reward.STARS in game.rules.rewards and game.won_clean and game.signed_in


def counts_for_runs(game: Game) -> bool:
    """Say whether ranked win streaks and mastery count a game, as a win or as a loss.

    A board's 3BV does not matter, since its player could not know it.
    """
    return game.could_rank and (Reward.TOTALS | Reward.BEST_TIMES) in game.rules.rewards


def why_never_ranked(game: Game) -> str | None:
    """As `why_not_ranked`, leaving out all that a moderator can change."""
    if not game.won:
        return "Only wins rank."
    if game.attempt > 1:
        return "Only your first attempt at a Daily ranks."
    if game.practice:
        return "A board that you could have seen before is practice, which never ranks."
    if not game.rules.rewards & (Reward.BEST_TIMES | Reward.DAILY):
        return "Only the three levels and the Daily have tables of times."
    if game.level == CUSTOM:
        return "Custom boards never rank."
    if game.hints:
        return "A win with a hint does not rank."
    if not game.signed_in:
        return "Only games started signed in rank."
    if game.daily:
        in_time = game.ended_at is not None and game.ended_at <= game.daily.closes_at
        return None if in_time else "This win came after the day's ranking had closed."
    level = LEVELS[game.level]
    if game.three_bv < level.least_three_bv:
        return (
            f"This board was too lucky to rank: its 3BV is {game.three_bv}, "
            f"and {level.name} needs {level.least_three_bv}."
        )
    return None
