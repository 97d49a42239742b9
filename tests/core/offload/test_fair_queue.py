import asyncio

from hypothesis import given
from hypothesis import strategies as st

from core.offload.fair_queue import LINES_WITHOUT_A_COOKIE, Caller, FairQueue, caller_of
from core.outages import Unavailable

HOG, CLASSMATE, STRANGER = Caller("school", "hog"), Caller("school", "ada"), Caller("home", "bob")


def order_served(turns):
    served = []
    while turn := next((turn for turn in turns if turn.held), None):
        served.append(turn.who)
        turn.release()
    return served


async def test_whoever_asks_for_much_waits_behind_themselves():
    queue = FairQueue(places=1, most_waiting=100)
    turns = [queue.join(who) for who in [HOG] * 24 + [CLASSMATE]]
    assert order_served(turns)[:4] == [HOG, HOG, CLASSMATE, HOG]


async def test_dropping_the_cookie_gains_nothing_over_another_address():
    queue = FairQueue(places=1, most_waiting=100)
    turns = [queue.join(who) for who in [Caller("school", str(n)) for n in range(24)] + [STRANGER]]
    assert order_served(turns).index(STRANGER) == 2


async def test_browsers_without_a_cookie_get_several_turns_a_round_but_not_all():
    queue = FairQueue(places=1, most_waiting=100)
    newcomers = [queue.join(caller_of("school", "")) for _ in range(30)]
    player = queue.join(caller_of("school", "sessionid=1"))
    served = order_served([*newcomers, player])
    assert served.index(player.who) == 1 + LINES_WITHOUT_A_COOKIE


async def test_no_visitor_holds_every_place():
    queue = FairQueue(places=2, most_waiting=100)
    turns = [queue.join(who) for who in (HOG, HOG, CLASSMATE)]
    assert [turn.held for turn in turns] == [True, False, True]


async def test_turns_sent_ahead_go_to_other_visitors():
    queue = FairQueue(places=2, sent_ahead=1, most_waiting=100)
    turns = [queue.join(who) for who in (HOG, HOG, CLASSMATE, STRANGER, Caller("cafe"))]
    assert [turn.held for turn in turns] == [True, False, True, True, False]


async def test_a_full_queue_turns_away_the_longest_line_and_not_the_newcomer():
    queue = FairQueue(places=1, most_waiting=3)
    turns = [queue.join(who) for who in (HOG, HOG, HOG, HOG, STRANGER)]
    assert isinstance(turns[3].granted.exception(), Unavailable)
    assert order_served(turns) == [HOG, HOG, STRANGER, HOG]


@given(st.lists(st.sampled_from([HOG, CLASSMATE, STRANGER]) | st.integers(0, 30), max_size=60))
def test_no_order_of_joining_and_leaving_breaks_the_bounds_or_loses_a_turn(steps):
    async def play():
        queue, turns = FairQueue(places=3, most_waiting=5), []
        for step in steps:
            if isinstance(step, Caller):
                turns.append(queue.join(step))
            elif turns:
                turns[step % len(turns)].release()
            assert sum(turn.held for turn in turns) <= 3
            assert queue.waiting == sum(not turn.granted.done() for turn in turns) <= 5
        order_served(turns)
        assert all(turn.granted.done() for turn in turns)
        await asyncio.gather(*(turn.granted for turn in turns), return_exceptions=True)

    asyncio.run(play())
