"""Queries that every page or start makes. The ORM takes longer to write one than to have it run.

Django cannot keep a compiled query, so we hand a query set a compiler that has its SQL already.
"""

import functools
from collections.abc import Callable
from copy import copy
from typing import Any, ParamSpec, TypeVar

from django.db import connections
from django.db.models import QuerySet

P = ParamSpec("P")
Row = TypeVar("Row")

_LEAST_STAND_IN = 2_000_000_000


def compiled_once(build: Callable[P, QuerySet[Any, Row]]) -> Callable[P, list[Row]]:
    """Make a function that returns a query set return its rows, and write its SQL only once.

    Its arguments must be positional ints or strs, which it only compares with columns.
    """

    @functools.cache
    def compiled(*kinds: type) -> tuple[Any, Any, str, list[Any], dict[int, int]]:
        stand_ins = [kind(_LEAST_STAND_IN + number) for number, kind in enumerate(kinds)]
        queryset = build(*stand_ins)  # type: ignore[call-arg]
        compiler = queryset.query.get_compiler(queryset.db)
        sql, params = compiler.as_sql()
        places = {at: stand_ins.index(one) for at, one in enumerate(params) if one in stand_ins}
        if len(set(places.values())) < len(kinds):
            raise TypeError(f"An argument of {build.__name__} does not reach its SQL unchanged.")
        return queryset, compiler, sql, list(params), places

    @functools.wraps(build)
    def rows(*args: P.args, **kwargs: P.kwargs) -> list[Row]:
        queryset, compiler, sql, params, places = compiled(*map(type, args))
        params = [args[places[at]] if at in places else one for at, one in enumerate(params)]
        # Copies, since threads share the originals, and each has a connection of its own.
        compiler, query = copy(compiler), copy(queryset.query)
        compiler.connection, compiler.as_sql = connections[queryset.db], lambda: (sql, params)
        query.get_compiler = lambda *_, **__: compiler
        fresh = queryset.all()
        fresh._query = query
        return list(fresh)

    return rows
