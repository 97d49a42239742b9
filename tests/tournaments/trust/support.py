from moderation.models import Notice
from tournaments.standings import read_standings


def placed(tournament):
    tournament.refresh_from_db()
    return [row.name for row in read_standings(tournament).rows if row.place]


def notices(player):
    return list(Notice.objects.filter(player=player).order_by("pk").values_list("text", flat=True))
