"""Admin's links, grouped by what somebody has come to do."""

from dataclasses import dataclass

from django.http import HttpRequest
from django.urls import reverse

from moderation.permissions import ADMINISTER


@dataclass(frozen=True)
class Page:
    label: str
    route: str
    permission: str

    @property
    def url(self) -> str:
        return reverse(self.route)


def _list(label: str, app: str, model: str) -> Page:
    return Page(label, f"admin:{app}_{model}_changelist", f"{app}.view_{model}")


SECTIONS = {
    "Keep it fair": (
        _list("Cases", "moderation", "case"),
        _list("Audit log", "moderation", "auditrecord"),
    ),
    "Look after people": (
        _list("Users", "accounts", "user"),
        Page("Invitations", "admin:invitations_invitation_changelist", ADMINISTER),
        Page("Add accounts", "admin:accounts_user_roster", ADMINISTER),
        _list("Groups", "stats", "group"),
    ),
    "Look up play": (
        _list("Games", "games", "game"),
        _list("Daily results", "moderation", "dailyresult"),
        _list("Daily boards", "games", "dailyboard"),
        _list("Rooms", "rooms", "room"),
        _list("Tournaments", "tournaments", "tournament"),
    ),
    "Run the site": (
        Page("Name, look and pages", "admin:branding_branding_changelist", ADMINISTER),
        Page("Health", "moderation:health", "moderation.view_case"),
    ),
}


@dataclass(frozen=True)
class Menu:
    sections: dict[str, list[Page]]
    current: Page | None


def menu_of(request: HttpRequest) -> Menu:
    """Return the pages that the visitor may open, and the nearest one above the page shown."""
    sections = {
        title: allowed
        for title, pages in SECTIONS.items()
        if (allowed := [page for page in pages if request.user.has_perm(page.permission)])
    }
    above = [
        page for pages in sections.values() for page in pages if request.path.startswith(page.url)
    ]
    return Menu(sections, current=max(above, key=lambda page: len(page.url), default=None))
