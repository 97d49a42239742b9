"""The cache of a site without Redis. It is in the worker's memory, and its helpers ask for it."""

from collections.abc import Callable
from typing import Any

from django.core.cache import cache
from django.core.cache.backends.base import DEFAULT_TIMEOUT

from core.offload.helpers import link
from core.private_apis.django_cache import SteadyMemoryCache


def _call(method: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    return getattr(cache, method)(*args, **kwargs)


def _in_the_worker(method: str) -> Callable[..., Any]:
    def call(self: "WorkerCache", *args: Any, **kwargs: Any) -> Any:
        if link.worker:
            # A copy of the sentinel would not be taken for it.
            args = tuple(self.default_timeout if arg is DEFAULT_TIMEOUT else arg for arg in args)
            kwargs = {name: arg for name, arg in kwargs.items() if arg is not DEFAULT_TIMEOUT}
            return link.worker.ask(_call, method, args, kwargs)
        return getattr(SteadyMemoryCache, method)(self, *args, **kwargs)

    return call


class WorkerCache(SteadyMemoryCache):
    add = _in_the_worker("add")
    get_many = _in_the_worker("get_many")
    set = _in_the_worker("set")
    touch = _in_the_worker("touch")
    delete = _in_the_worker("delete")
    incr = _in_the_worker("incr")
    has_key = _in_the_worker("has_key")
    clear = _in_the_worker("clear")

    def get(self, key: str, default: Any = None, version: int | None = None) -> Any:
        if link.worker:  # The default may be a sentinel, which a copy of it would not be.
            return self.get_many([key], version=version).get(key, default)
        return super().get(key, default, version)
