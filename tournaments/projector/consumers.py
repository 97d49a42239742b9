from tournaments.live.consumers import TournamentConsumer
from tournaments.projector.feeds import ProjectorFeed


class ProjectorConsumer(TournamentConsumer):
    feed_class = ProjectorFeed
