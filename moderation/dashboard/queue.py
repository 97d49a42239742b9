"""The cases that wait, as the index and the site's header tell of them."""

from django.db.models import QuerySet
from django.http import HttpRequest

from moderation.admin.lists import NearSightedPaginator, ReadOnlyList
from moderation.models import Case


def waiting() -> QuerySet[Case]:
    return Case.objects.filter(closed_at=None).order_by("opened_at", "pk")


def waiting_count(request: HttpRequest) -> int | None:
    """Count as the queue's first page does, once a request. None for one who may not see it."""
    if not (request.user.is_staff and request.user.has_perm("moderation.view_case")):
        return None
    known = vars(request)
    if "waiting_cases" not in known:
        first_page = NearSightedPaginator(waiting(), ReadOnlyList.list_per_page, page=1)
        known["waiting_cases"] = first_page.count
    return known["waiting_cases"]  # type: ignore[no-any-return]
