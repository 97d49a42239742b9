from tests.tournaments.organising.support import notices, set_clock  # noqa: F401
