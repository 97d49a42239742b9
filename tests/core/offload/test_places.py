import threading
from concurrent.futures import ThreadPoolExecutor

from core.offload.places import Places, given_up
from tests.support.waiting import PATIENCE


def test_no_more_calls_run_than_there_are_places():
    places, running, seen, pair = Places(2), [], [], threading.Barrier(2)

    def call(number):
        with places.taken():
            running.append(number)
            pair.wait(PATIENCE)
            seen.append(len(running))
            pair.wait(PATIENCE)
            running.remove(number)

    with ThreadPoolExecutor(12) as threads:
        list(threads.map(call, range(24)))
    assert seen == [2] * 24


def test_a_call_that_waits_lets_the_next_in_and_goes_on_beside_it():
    places, entered, may_leave = Places(1), threading.Event(), threading.Event()

    def next_call():
        with places.taken():
            entered.set()
            return may_leave.wait(PATIENCE)

    with ThreadPoolExecutor(1) as threads, places.taken():
        other = threads.submit(next_call)
        with given_up(), given_up():
            assert entered.wait(PATIENCE)
        may_leave.set()
        assert other.result()
