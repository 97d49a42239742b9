"""A guest and their account may each have a game running in one slot, and only one can go on.

Whichever way they sign in, they are asked which, once their password and second factor are right.
"""

from collections.abc import Collection
from dataclasses import dataclass

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from accounts import hooks
from accounts.cookies.guest import read_guest_key
from accounts.hooks import Unfinished
from accounts.models import User
from accounts.repeats import form_id
from accounts.visitors import Visitor, find_player
from core.private_apis.allauth_steps import LoginStage, LoginStageController


@dataclass(frozen=True)
class Clash:
    guests: Unfinished
    accounts: Unfinished

    def loser(self, keep: Collection[str]) -> Unfinished:
        """Return the game that was not chosen; without a choice, the older."""
        return min(self.guests, self.accounts, key=lambda game: (game.id in keep, game.started_at))

    def is_settled_by(self, keep: Collection[str]) -> bool:
        return (self.guests.id in keep) != (self.accounts.id in keep)


def _unfinished(visitor: Visitor) -> list[Unfinished]:
    player = find_player(visitor)
    return [game for find in hooks.unfinished_finders for game in find(player)] if player else []


def guests_games(request: HttpRequest) -> list[Unfinished]:
    guest_key = read_guest_key(request.COOKIES)
    return _unfinished(Visitor(None, guest_key)) if guest_key else []


def clashes_with(request: HttpRequest, user: User) -> list[Clash]:
    if not (guests := guests_games(request)):
        return []
    held = {game.slot: game for game in _unfinished(Visitor(user.pk))}
    return [Clash(game, held[game.slot]) for game in guests if game.slot in held]


def settle(request: HttpRequest, clashes: list[Clash], *, keep: Collection[str] = ()) -> None:
    """End one game of each pair, and say so."""
    for clash in clashes:
        ended = clash.loser(keep)
        ended.give_up()
        guests = f"{clash.guests.title} game that you began as a guest"
        accounts = f"{clash.accounts.title} game that was in your account"
        kept, lost = (accounts, guests) if ended is clash.guests else (guests, accounts)
        cost = "" if ended.practice else ", as a loss"
        news = f"The {kept} goes on. The {lost} has ended{cost}."
        messages.warning(request, news, fail_silently=True)


class WhichGameStage(LoginStage):  # type: ignore[misc]
    key = "which_game"
    urlname = "accounts:which_game"

    def handle(self) -> tuple[HttpResponse | None, bool]:
        # A program that sends only the form's documented fields expects no question.
        # A GET is a browser on its way back from the provider of single sign-on.
        is_browser = form_id(self.request) or self.request.method == "GET"
        can_ask = is_browser and not self.login.signup
        if can_ask and clashes_with(self.request, self.login.user):
            return redirect(self.urlname), True
        return None, True

    def is_resumable(self, request: HttpRequest) -> bool:
        return False  # Whoever opens the sign-in page again gets that page.


@never_cache
def which_game(request: HttpRequest) -> HttpResponse:
    stage = LoginStageController.enter(request, WhichGameStage.key)
    if stage is None or request.user.is_authenticated:
        return redirect("account_login")  # It sends on whoever is signed in.
    clashes = clashes_with(request, stage.login.user)
    posted = request.method == "POST"
    if posted and "later" in request.POST:
        stage.abort()
        return redirect(clashes[0].guests.url if clashes else "play")
    keep = {request.POST.get(f"keep-{clash.guests.slot}", "") for clash in clashes}
    # The games are read afresh: another tab or device may have moved on since the question.
    if posted and all(clash.is_settled_by(keep) for clash in clashes):
        settle(request, clashes, keep=keep)
        response: HttpResponse = stage.exit()
        return response
    context = {"clashes": clashes, "account": stage.login.user, "asked_again": posted}
    return render(request, "accounts/which_game.html", context)
