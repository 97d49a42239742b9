"""What happens when a game is won, and to reports, cases and notices when their player changes."""

from collections.abc import Mapping

from django.conf import settings
from django.db.models import Exists, OuterRef

from accounts import hooks
from accounts.models import Player
from games import hooks as game_hooks
from games.models import Game
from moderation.fairplay_checks import waiting, would_rank
from moderation.models import Case, Check, Notice, Report, Topic
from moderation.tournaments import record_staff_action
from tournaments import hooks as tournament_hooks


@hooks.on_merge
def hand_over(*, guest: Player, into: Player) -> None:
    twin = into.reports.filter(case=OuterRef("case"), name=OuterRef("name"))
    guest.reports.filter(Exists(twin)).delete()
    guest.reports.update(reporter=into)
    for rows in (guest.cases, guest.notices, guest.audit_records):
        rows.update(player=into)


@hooks.on_delete
def forget(*, player: Player) -> None:
    """Their reports stay in the queue, unsigned and without their words. The audit log stays."""
    Report.objects.filter(reporter=player).update(text="")
    Case.objects.filter(player=player, topic=Topic.PLAYER).delete()


@game_hooks.on_finish
def queue_win(*, game: Game) -> None:
    if settings.FAIR_PLAY and would_rank(game):
        Check.objects.create(game=game)


@tournament_hooks.on_notice
def deliver(*, link: str, texts: Mapping[int, str], good_news: bool) -> None:
    Notice.objects.filter(player__in=texts, link=link).delete()
    Notice.objects.bulk_create(
        Notice(player_id=player_id, text=text, link=link, good_news=good_news)
        for player_id, text in texts.items()
    )


tournament_hooks.on_staff_action(record_staff_action)
tournament_hooks.waiting_checks(waiting)
