from games.engine.log import Entry, Kind
from games.modes.practice import LONGEST_HEAD_START
from tests.games.support import SMALL, end, make_player, playing, start


def test_a_head_start_past_the_limit_is_refused_with_the_limit(site, client):
    marks = [Entry(kind, 0, 4) for kind in (Kind.BEACON, Kind.CLEAR) * (LONGEST_HEAD_START // 2)]
    game = end(start(make_player("ada"), SMALL), [*marks, Entry(Kind.OPEN, 0, 3)])
    again = {"mode": "practice", "source": str(game.pk)}
    with playing(site) as tab:
        assert tab.start(**again, upto=LONGEST_HEAD_START)["n"] == LONGEST_HEAD_START
        assert "first 3,000 moves" in tab.start(**again, upto=LONGEST_HEAD_START + 1)["message"]
    page = client.get(f"/games/{game.pk}/try/", {"move": LONGEST_HEAD_START + 1})
    assert page.status_code == 403
    assert "first 3,000 moves" in page.text
