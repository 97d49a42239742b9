"""Lists that stay quick on a large table."""

from collections.abc import Iterator, Mapping
from datetime import date
from functools import cached_property
from typing import Any
from uuid import UUID

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from accounts.models import Player, User
from accounts.names.lookalikes import name_key
from core.private_apis.django_admin import PAGE_VAR
from core.text import is_id, tidy_title
from tournaments.models import Tournament

PAGES_AHEAD = 9
MOST_NAMESAKES = 20


class AtLeast(int):
    """A count that stopped early. Admin's templates print it with a plus."""

    def __str__(self) -> str:
        return f"{int(self):,}+"


class NearSightedPaginator(Paginator):  # type: ignore[type-arg]
    """Counts only a few pages past the one that is shown."""

    def __init__(self, rows: QuerySet[Any], per_page: int, *, page: int) -> None:
        super().__init__(rows, per_page)
        self._rows = rows
        self._most = (page + PAGES_AHEAD) * per_page

    @cached_property
    def count(self) -> int:
        found = self._rows.order_by().values("pk")[: self._most + 1].count()
        return AtLeast(self._most) if found > self._most else found


def choice_filter(
    name: str, choices: Mapping[str, tuple[str, Q]], *, default: str | None = None
) -> type[admin.SimpleListFilter]:
    """Make a filter whose choices cost no query. With a default, there is no "All"."""

    class Filter(admin.SimpleListFilter):
        title = parameter_name = name

        def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
            return [(key, label) for key, (label, _) in choices.items()]

        def value(self) -> str | None:
            return super().value() or default

        def choices(self, changelist: Any) -> Iterator[Any]:
            return iter(list(super().choices(changelist))[bool(default) :])

        def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
            if (chosen := self.value()) is None:
                return queryset
            return queryset.filter(choices[chosen][1]) if chosen in choices else queryset.none()

    return Filter


def field_filter(name: str, choices: Any, field: str = "") -> type[admin.SimpleListFilter]:
    return choice_filter(name, {key: (label, Q((field or name, key))) for key, label in choices})


def tournament_filter(field: str) -> type[admin.SimpleListFilter]:
    """Make a filter that a tournament's page links to, and that shows only while it is in use."""

    class Filter(admin.SimpleListFilter):
        title = parameter_name = "tournament"

        def chosen(self) -> QuerySet[Tournament]:
            typed = (self.value() or "").strip()
            return Tournament.objects.filter(pk__in=[int(typed)] if is_id(typed) else [])

        def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
            if not (typed := self.value()):
                return []
            return [(typed, str(self.chosen().first() or "No such tournament"))]

        def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
            return queryset.filter(Q((f"{field}__in", self.chosen())))

    return Filter


def players_named(term: str) -> list[int]:
    """Return the player with this name, or else the first few whose names start so."""
    starting = User.objects.filter(name_key__startswith=name_key(term))
    for users in (User.objects.named(term), starting):
        if found := list(Player.objects.filter(user__in=users.values("pk")[:MOST_NAMESAKES])):
            return [player.pk for player in found]
    return []


def date_in(term: str) -> date | None:
    try:
        day = date.fromisoformat(term) if term.count("-") == 2 else None
    except ValueError:
        return None
    return day if day and date.min < day < date.max else None


def ids_in(term: str) -> tuple[UUID, UUID] | None:
    """Read a game's id, its first eight digits or more, or its address, as a range of ids."""
    digits = term.lower().rpartition("/games/")[2].partition("/")[0].replace("-", "")
    if not 8 <= len(digits) <= 32 or digits.strip("0123456789abcdef") or date_in(term):
        return None
    try:
        return UUID(digits.ljust(32, "0")), UUID(digits.ljust(32, "f"))
    except ValueError:
        return None


class ReadOnlyList(admin.ModelAdmin[Any]):
    list_per_page = 50
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    sortable_by = ()
    search_fields = ("pk",)  # Shows the box; `matching` does the search.

    def matching(self, request: HttpRequest, term: str) -> Q:
        raise NotImplementedError

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        term = tidy_title(search_term)
        return queryset.filter(self.matching(request, term)) if term else queryset, False

    def get_paginator(  # type: ignore[override]
        self, request: HttpRequest, queryset: QuerySet[Any], per_page: int
    ) -> NearSightedPaginator:
        page = request.GET.get(PAGE_VAR, "")
        number = int(page) if page.isdecimal() and len(page) < 7 else 1
        return NearSightedPaginator(queryset, per_page, page=number)

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """Django would filter on any field named in the address, and so tell `?three_bv=31`."""
        return lookup in {getattr(each, "parameter_name", None) for each in self.list_filter}

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        title = str(self.opts.verbose_name_plural)
        return super().changelist_view(request, {"title": title[0].upper() + title[1:]})

    def history_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> Any:
        raise PermissionDenied("History is in the audit log.")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
