import os
import subprocess
import sys
from pathlib import Path

import pytest

from core.offload.priority import AUTOGROUP
from tests.support.server import PROJECT
from tests.support.waiting import wait_until


def python(code):
    return subprocess.check_output([sys.executable, "-c", code], cwd=PROJECT, text=True).strip()


def may_raise_priority():
    attempt = [sys.executable, "-c", "import os; os.nice(-10)"]
    return subprocess.run(attempt, capture_output=True).returncode == 0


def niceness_of_threads(pid):
    threads = Path(f"/proc/{pid}/task").iterdir() if sys.platform == "linux" else [Path(str(pid))]
    return {os.getpriority(os.PRIO_PROCESS, int(thread.name)) for thread in threads}


def niceness_of_session(pid):
    return int(Path(f"/proc/{pid}/autogroup").read_text().split()[-1])


@pytest.mark.either_database
def test_a_worker_runs_ahead_where_it_may_and_takes_no_other_process_along(site):
    own = os.nice(0)
    expected = -10 if own == 0 and may_raise_priority() else own
    [worker], [games], [pages] = site.worker_pids(), *map(site.helper_pids, ("games", "pages"))
    assert site.get("/").status == 200
    assert niceness_of_threads(worker) == {expected}
    assert niceness_of_threads(games) == {min(max(own, 0) + 2, 19)}
    assert niceness_of_threads(pages) == {min(max(own, 0) + 5, 19)}
    assert niceness_of_threads(site.process.pid) == {own}
    if AUTOGROUP.exists():
        sessions = [niceness_of_session(pid) for pid in (site.process.pid, worker, games, pages)]
        assert sessions == [0, expected if expected != own else 0, 2, 5]


@pytest.mark.parametrize(
    "before",
    [
        pytest.param("os.nice(19)", id="the operator chose a priority"),
        pytest.param("os.nice = refuse_to_raise", id="the system refuses"),
    ],
)
def test_otherwise_a_worker_keeps_its_priority_and_its_session(before):
    code = f"""
import os
from core.offload import priority

def refuse_to_raise(step, nice=os.nice):
    if step < 0:
        raise PermissionError
    return nice(step)

{before}
had = os.nice(0), os.getsid(0)
priority.raise_for_worker()
print(had == (os.nice(0), os.getsid(0)))
"""
    assert python(code) == "True"


def test_a_helper_does_not_start_up_at_its_workers_priority():
    code = """
import os
from core.offload import priority

priority.raise_for_worker()
if os.fork() == 0:
    priority.drop_inherited()
    session = priority.AUTOGROUP.read_text().split()[-1] if priority.AUTOGROUP.exists() else 0
    print(os.nice(0), session)
else:
    os.wait()
"""
    assert python(code) == f"{max(os.nice(0), 0)} 0"


@pytest.mark.either_database
def test_killing_a_site_leaves_its_worker_no_time_to_close_sockets(make_site):
    """The tests of crashes rely on it, though the worker has left the launcher's process group."""
    site = make_site()
    with site.connect("/ws/leaderboard/") as socket:
        site.kill()
        wait_until(lambda: socket.close_code is not None)
    assert socket.close_code == 1006
