"""The orders of a history. Each sorts by the figure exactly as `replays.figures` works it out."""

from collections.abc import Collection
from dataclasses import dataclass
from uuid import UUID

from django.db.models import Case, Expression, F, FloatField, Q, QuerySet, When
from django.db.models.functions import Cast, Greatest, NullIf

from games.models import Game
from stats.query_params import Options, one_of

ASCENDING, DESCENDING = "asc", "desc"
DATE = "date"


@dataclass(frozen=True)
class Column:
    label: str
    value: Expression | F
    words: tuple[str, str] = ("lowest first", "highest first")
    """For the ascending order, and the descending one."""
    first_order: str = DESCENDING
    secret: bool = True
    """Whether a viewer needs `Sight.EVERYTHING` to see it."""


def _rate(amount: Expression | F, per: str) -> Case:
    """A game begun in mid-play has none."""
    rate = Cast(amount, FloatField()) / NullIf(per, 0, output_field=FloatField())
    return Case(When(head_start=0, then=rate))


_TIME_WORDS = ("shortest first", "longest first")
COLUMNS = {
    DATE: Column("Date", F("started_at"), ("oldest first", "newest first"), secret=False),
    "time": Column("Time", F("time_ms"), _TIME_WORDS, ASCENDING, secret=False),
    "estimate": Column(
        "Estimate",
        _rate(NullIf("time_ms", 0) * F("three_bv"), per="solved_three_bv"),
        _TIME_WORDS,
        ASCENDING,
    ),
    "3bv": Column("3BV", F("three_bv")),
    "speed": Column("3BV/s", _rate(F("solved_three_bv"), per="time_ms")),
    "clicks": Column(
        "Clicks",
        Greatest(F("clicks") - F("head_start"), 0),
        ("fewest first", "most first"),
        ASCENDING,
    ),
    "efficiency": Column("Efficiency", _rate(F("solved_three_bv"), per="clicks")),
}


@dataclass(frozen=True)
class Sort:
    """Games without the figure come last in either order. Among equals, the newest comes first."""

    key: str
    order: str

    @classmethod
    def read(cls, options: Options) -> "Sort":
        key = one_of(options, "sort", COLUMNS, DATE)
        order = one_of(options, "order", (ASCENDING, DESCENDING), COLUMNS[key].first_order)
        return cls(key, order)

    @property
    def column(self) -> Column:
        return COLUMNS[self.key]

    @property
    def ascending(self) -> bool:
        return self.order == ASCENDING

    @property
    def by_date(self) -> bool:
        return self.key == DATE

    @property
    def description(self) -> str:
        return f"{self.column.label}, {self.column.words[not self.ascending]}"

    @property
    def options(self) -> dict[str, str]:
        return {} if self == NEWEST_FIRST else {"sort": self.key, "order": self.order}

    def after_click_on(self, key: str) -> "Sort":
        if key != self.key:
            return Sort(key, COLUMNS[key].first_order)
        return Sort(key, DESCENDING if self.ascending else ASCENDING)

    def apply(self, games: QuerySet[Game], *, hidden: Collection[UUID]) -> QuerySet[Game]:
        """Order the games by a `sort_value`. The `hidden` get none, so their place is no clue."""
        value = self.column.value
        if hidden:
            value = Case(When(~Q(pk__in=hidden), then=value))
        valued = games.annotate(sort_value=value)
        if self.by_date:
            sign = "" if self.ascending else "-"
            return valued.order_by(f"{sign}started_at", f"{sign}pk")
        direction = F("sort_value").asc if self.ascending else F("sort_value").desc
        return valued.order_by(direction(nulls_last=True), "-started_at", "-pk")

    def following(self, game: Game) -> Q:
        """Match the games that `apply` puts after this one, which came from it."""
        value, started_at, pk = vars(game)["sort_value"], game.started_at, game.pk
        if self.by_date and self.ascending:
            return Q(Q(started_at__gt=started_at) | Q(pk__gt=pk), started_at__gte=started_at)
        older = Q(Q(started_at__lt=started_at) | Q(pk__lt=pk), started_at__lte=started_at)
        if self.by_date:
            return older
        if value is None:
            return Q(older, sort_value__isnull=True)
        beyond = Q(sort_value__gt=value) if self.ascending else Q(sort_value__lt=value)
        return beyond | Q(older, sort_value=value) | Q(sort_value__isnull=True)


NEWEST_FIRST = Sort(DATE, DESCENDING)
