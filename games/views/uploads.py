"""What a browser sends once it is back online: its games, and the settings that were changed."""

import json
from collections.abc import Callable
from functools import wraps

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.devices import owner_of
from accounts.models import Player
from accounts.preferences import Preferences
from accounts.preferences.forms import PreferencesForm
from accounts.services import save_preferences
from accounts.visitors import visitor_of
from core.addresses import client_address
from core.broadcast import Message
from core.ratelimits import allow
from core.refusals import Refusal, quoted, text_field
from games.admission import admit_player
from games.modes.offline import Offline
from games.offline.records import read_record
from games.offline.services import add_game

LARGEST_BODY = 256 * 2**10
HOUR = 3600
UPLOADS_AN_HOUR = 300
UPLOADS_AN_HOUR_FROM_AN_ADDRESS = 1_200
# A browser keeps what gets a 409 or a 429, and sends it again. Other refusals are final.
STATUSES = {"other_owner": 409, "too_large": 413, "too_fast": 429}


def _read(request: HttpRequest) -> Message:
    if len(request.body) > LARGEST_BODY:
        raise Refusal("too_large", f"An upload may have at most {LARGEST_BODY // 2**10} KiB.")
    try:
        fields = json.loads(request.body)
    except (ValueError, RecursionError) as error:
        raise Refusal("malformed", f"The upload is not JSON: {error}.") from None
    if not isinstance(fields, dict):
        raise Refusal("malformed", f"The upload must be a JSON object, not {quoted(fields)}.")
    if text_field(fields, "owner") != owner_of(request):
        raise Refusal("other_owner", "owner is not this visitor. Have you signed in or out since?")
    return fields


def _count(request: HttpRequest) -> None:
    for whose, key, limit in (
        ("a player", visitor_of(request).key, UPLOADS_AN_HOUR),
        ("an address", client_address(request), UPLOADS_AN_HOUR_FROM_AN_ADDRESS),
    ):
        if not allow("uploads", key, limit=limit, seconds=HOUR):
            raise Refusal("too_fast", f"The limit for {whose} is {limit:,} uploads an hour.")


def _player(request: HttpRequest) -> Player:
    try:
        return admit_player(visitor_of(request), client_address(request))
    except Refusal as refusal:  # Nothing is wrong with the upload, so it must not be dropped.
        raise Refusal("other_owner" if refusal.close else "too_fast", refusal.message) from None


def upload(
    view: Callable[[HttpRequest, Message], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    """Hand a view the JSON that this visitor sent as their own, and answer a refusal in JSON."""

    @require_POST
    @never_cache
    @wraps(view)
    def answered(request: HttpRequest) -> HttpResponse:
        try:
            _count(request)
            return view(request, _read(request))
        except Player.DoesNotExist:
            code, message = "other_owner", "You have signed in or out."
        except Refusal as refusal:
            code, message = refusal.code, refusal.message
        error = {"code": code, "message": message}
        return JsonResponse({"error": error}, status=STATUSES.get(code, 400))

    return answered


@upload
def game(request: HttpRequest, fields: Message) -> HttpResponse:
    record = read_record(fields, now=timezone.now())
    added = add_game(player=_player(request), record=record)
    addresses = {
        "url": reverse("replay", args=[record.id]),
        "history": reverse("stats:own_history", query={"mode": Offline.key}),
    }
    return JsonResponse(addresses, status=201 if added else 200)


@upload
def preferences(request: HttpRequest, fields: Message) -> HttpResponse:
    """Only what was changed is sent, so that what another device has saved meanwhile stays."""
    defaults = Preferences().as_dict()
    sent = {name: fields[name] for name in defaults if name in fields}
    form = PreferencesForm(defaults | sent)
    for name, value in sent.items():
        if type(value) is not type(defaults[name]) or name in form.errors:
            reasons = map(str, form[name].errors)
            raise Refusal("malformed", " ".join([f"{name} cannot be {quoted(value)}.", *reasons]))
    changes = {name: form.cleaned_data[name] for name in sent}
    _player(request)
    return JsonResponse(save_preferences(visitor=visitor_of(request), changes=changes).as_dict())
