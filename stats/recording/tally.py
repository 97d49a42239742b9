"""What a player's games earn, worked out in memory. `stats.recording.store` loads and stores it."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from typing import Any, cast
from uuid import UUID

from games import days
from games.engine import LEVELS
from games.models import CUSTOM, Game, Standing
from games.modes import Reward
from stats.daily.streaks import runs_of
from stats.leaderboards import keys
from stats.leaderboards.figures import RankedFigures
from stats.leaderboards.keys import RUNS, SUM, Kind, Leaderboard, Period
from stats.leaderboards.ranking_rules import counts_for_runs, counts_for_stars, why_never_ranked
from stats.models import MASTERY_GAMES, UNRANKED, Placing, Platform, StreakDay, Totals

Row = Totals | Platform | StreakDay | Placing


def has_totals(game: Game) -> bool:
    return Reward.TOTALS in game.rules.rewards and not game.practice


def earns(game: Game) -> bool:
    return game.won and game.standing != Standing.DISQUALIFIED


def ranks(game: Game) -> bool:
    """A voided Daily keeps its rows, and whoever reads them leaves the ranks out."""
    return game.standing == Standing.COUNTED and why_never_ranked(game) is None


def extends_a_run(game: Game) -> bool:
    """A held win is a loss until it is cleared. Skipping it would join the runs on either side."""
    return counts_for_runs(game) and game.won_clean and game.standing == Standing.COUNTED


def boards_touched(game: Game) -> list[Leaderboard]:
    """Return the leaderboards whose rows `Tally` reads or writes for a game."""
    if Reward.STARS in game.rules.rewards:
        return [keys.STARS] if game.won else []
    if game.attempt and game.daily:
        return [keys.daily(game.daily.date, game.level), keys.STREAKS]
    boards = [Leaderboard(kind, game.level, game.style) for kind in RUNS if extends_a_run(game)]
    for board, _ in _scores_of(game) if ranks(game) else ():
        levels = (*LEVELS, SUM) if board.kind is Kind.TIMES else (game.level,)
        boards += [replace(board, level=level) for level in levels]
    return boards


def _scores_of(game: Game) -> Iterator[tuple[Leaderboard, int]]:
    """Yield a ranking win's score on each board of best wins that it can enter."""
    day, figures = days.day_of(game.started_at), RankedFigures.of(game)
    for period in Period:
        where = (game.level, game.style, period, day)
        yield keys.times(*where), figures.ranked_ms
        if game.no_flags:
            yield keys.times(*where, no_flags=True), figures.ranked_ms
        yield keys.best_wins(Kind.SPEED, *where), figures.speed_score
        yield keys.best_wins(Kind.EFFICIENCY, *where), figures.efficiency_score


@dataclass
class Tally:
    """Some or all of one player's rows. Games are added in the order in which they started."""

    player_id: int
    totals: dict[tuple[str, str, str], Totals] = field(default_factory=dict)
    platforms: dict[int, Platform] = field(default_factory=dict)
    days: dict[date, StreakDay] = field(default_factory=dict)
    placings: dict[str, Placing] = field(default_factory=dict)

    def rows(self) -> list[Row]:
        return [
            *self.totals.values(),
            *self.platforms.values(),
            *self.days.values(),
            *self.placings.values(),
        ]

    def add_start(self, game: Game) -> None:
        if has_totals(game):
            self.totals_of(game).started += 1
        if game.attempt == 1:
            self._enter_daily(game)

    def add_end(self, game: Game) -> None:
        if has_totals(game):
            self._count(game)
        if counts_for_runs(game):
            self._enter_runs(game)
        if game.attempt == 1:
            self._enter_daily(game)
        if not earns(game):
            return
        if game.attempt:
            self._keep_streak(game)
        elif Reward.STARS in game.rules.rewards:
            self._climb(game)
        elif ranks(game):
            self._enter_best_wins(game)

    def settle(self) -> None:
        """Work out the rows that sum up many games."""
        if self.days:
            run = max(runs_of(self.days), key=lambda run: run.length)
            end, span = self.days[run.last], {"first": str(run.first), "last": str(run.last)}
            self._place(keys.STREAKS, -run.length, end.won_at, end.game_id, span)
        stars = [
            (platform.ranked_at, platform.ranked_game_id)
            for platform in self.platforms.values()
            if platform.ranked_at and platform.ranked_game_id
        ]
        if stars:
            self._place(keys.STARS, -len(stars), *max(stars))

    def totals_of(self, game: Game) -> Totals:
        key = (game.mode, game.level, game.style)
        if key not in self.totals:
            self.totals[key] = Totals(
                player_id=self.player_id, mode=game.mode, level=game.level, style=game.style
            )
        return self.totals[key]

    def _count(self, game: Game) -> None:
        totals, (time_ms, _) = self.totals_of(game), _end_of(game)
        totals.counted_to = game.started_at
        if not earns(game):
            totals.streak = 0
            return
        totals.won += 1
        totals.won_ms += time_ms
        totals.streak += 1
        totals.best_streak = max(totals.best_streak, totals.streak)
        # Custom boards differ in size, so no one time is their record.
        sets_records = not game.hints and game.level != CUSTOM
        if sets_records and (totals.record_ms is None or time_ms < totals.record_ms):
            totals.record_ms, totals.record_game_id = time_ms, game.pk

    def _enter_daily(self, game: Game) -> None:
        if game.daily is None or game.standing != Standing.COUNTED:
            return
        board = keys.daily(game.daily.date, game.level)
        if ranks(game):
            self._place(board, game.ranked_ms or 0, _end_of(game)[1], game.pk)
        else:
            outcome = game.status if not game.won else "hinted" if game.hints else "late"
            self._place(board, UNRANKED, game.started_at, game.pk, {"outcome": str(outcome)})

    def _keep_streak(self, game: Game) -> None:
        if game.daily is None:
            return
        day, (_, won_at) = game.daily.date, _end_of(game)
        kept = self.days.get(day)
        if kept is None or (won_at, game.pk) < (kept.won_at, kept.game_id):
            self.days[day] = StreakDay(
                player_id=self.player_id, day=day, game_id=game.pk, won_at=won_at
            )

    def _climb(self, game: Game) -> None:
        number, (time_ms, ended_at) = game.platform or 0, _end_of(game)
        win = {"star": not game.hints, "best_ms": time_ms, "game_id": game.pk}
        best = self.platforms.setdefault(
            number, Platform(player_id=self.player_id, number=number, **win)
        )
        if (bool(game.hints), time_ms) < (not best.star, best.best_ms):
            best.star, best.best_ms, best.game_id = not game.hints, time_ms, game.pk
        counts = counts_for_stars(game) and game.standing == Standing.COUNTED
        if counts and (best.ranked_at is None or ended_at < best.ranked_at):
            best.ranked_at, best.ranked_game_id = ended_at, game.pk

    def _enter_runs(self, game: Game) -> None:
        totals, won = self.totals_of(game), extends_a_run(game)
        totals.ranked_streak = totals.ranked_streak + 1 if won else 0
        totals.ranked_results = (totals.ranked_results + ("W" if won else "L"))[-MASTERY_GAMES:]
        if not won:
            return
        counts = {
            Kind.WIN_STREAKS: totals.ranked_streak,
            Kind.MASTERY: totals.ranked_results.count("W"),
        }
        for kind, wins in counts.items():
            self._place_if_better(Leaderboard(kind, game.level, game.style), -wins, game)

    def _enter_best_wins(self, game: Game) -> None:
        for board, score in _scores_of(game):
            if self._place_if_better(board, score, game) and board.kind is Kind.TIMES:
                self._enter_sum(board)

    def _place_if_better(self, board: Leaderboard, score: int, game: Game) -> bool:
        result, held = (score, _end_of(game)[1]), self.placings.get(board.key)
        if better := held is None or result < (held.score, held.achieved_at):
            self._place(board, *result, game.pk)
        return better

    def _enter_sum(self, times: Leaderboard) -> None:
        boards = [replace(times, level=level).key for level in LEVELS]
        parts = [self.placings[key] for key in boards if key in self.placings]
        if len(parts) == len(LEVELS):
            last = max(parts, key=lambda part: part.achieved_at)
            self._place(
                replace(times, level=SUM),
                sum(part.score for part in parts),
                last.achieved_at,
                last.game_id,
                {"parts": [[part.score, str(part.game_id)] for part in parts]},
            )

    def _place(
        self,
        board: Leaderboard,
        score: int,
        achieved_at: datetime,
        game_id: UUID,
        detail: dict[str, Any] | None = None,
    ) -> None:
        self.placings[board.key] = Placing(
            player_id=self.player_id,
            board=board.key,
            score=score,
            achieved_at=achieved_at,
            game_id=game_id,
            detail=detail or {},
        )


def _end_of(game: Game) -> tuple[int, datetime]:
    """Return a finished game's own time, and when it ended."""
    return cast(int, game.time_ms), cast(datetime, game.ended_at)
