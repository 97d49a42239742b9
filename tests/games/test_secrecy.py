"""While a game runs, nothing reaches a client that depends on a cell not proven safe."""

from tests.games.support import make_player, playing, start

# The wall of mines hides what lies below it: one opening, or none.
ABOVE = "......\n......\n*.**.*\n******\n"
TWINS = (ABOVE + "**....\n......\n......", ABOVE + "......\n.*..*.\n......")
IDS_AND_TIMES = {"game", "id", "time_ms"}


def overheard(site, name, drawing):
    player = make_player(name)
    game = start(player, drawing)
    with playing(site, player, tab=1, ahead=True) as tab, playing(site) as spectator:
        tab.join(game)
        spectator.watch(game)
        tab.until(type="viewers")
        tab.move("mark", 0, 4, to="beacon")
        tab.move("mark", 1, 5, to="question")
        tab.move("open", 0, 4)
        tab.move("chord", 1, 1)
        tab.move("hint")
        tab.move("pause")
        tab.join(game)
        tab.move("resume")
        tab.move("open", 6, 0)
        tab.send("explain")
        tab.until(type="error")
        tab.ask("start", mode="practice", source=tab.game, game="0" * 32)
        tab.send("ping", t=0)
        spectator.until(n=tab.until(type="pong")["n"])
        assert tab.stored.running
    messages = tab.heard + spectator.heard
    return game, [{key: m[key] for key in m.keys() - IDS_AND_TIMES} for m in messages]


def test_games_that_differ_only_in_closed_cells_sound_the_same(site):
    (one, first), (other, second) = (
        overheard(site, *twin) for twin in zip("ab", TWINS, strict=True)
    )
    assert one.three_bv != other.three_bv
    assert len(first) > 15
    assert first == second
