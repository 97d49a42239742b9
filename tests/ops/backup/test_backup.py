import json
import stat
from concurrent.futures import ThreadPoolExecutor
from datetime import date, time
from zipfile import ZipFile

import pytest
from django.db import connection

from accounts.models import User
from core.db.connections import releasing_connection
from learn.mistakes.examining import examine_some
from learn.models import LessonProgress
from learn.puzzles.services import record
from learn.solving import Verdict
from ops.backup import write
from ops.backup.format import MANIFEST, encode_row
from replays.imports.services import import_replay
from tests.branding.support import brand, picture
from tests.games import support as games
from tests.learn.mistakes.support import blunder
from tests.learn.puzzles.support import SAFE, stocked
from tests.ops.installation import NO_POSTGRES
from tests.replays.imports.support import evf
from tests.tournaments import support as cups
from tournaments.models import Series

# Every value of every row, as today's models read it: independent of the backup's own code.
DESCRIBE = """
import hashlib
from django.apps import apps
for model in apps.get_models(include_auto_created=True):
    rows = [
        repr([bytes(v) if isinstance(v, memoryview) else sorted(v.items()) if isinstance(v, dict)
              else v for v in row])
        for row in model._base_manager.values_list()
    ]
    print(model._meta.label, len(rows), hashlib.sha256(str(sorted(rows)).encode()).hexdigest())
"""
SHOWN = """
from django.test import Client
from branding.current import current_branding
page, logo = Client().get("/about/").text, Client().get(current_branding().logo_url).content
shown = ("Zoë’s club", "accent.css", "Room 4", "Finals", "<em>Us</em>")
print(all(each in page for each in shown), logo[1:4])
"""
STANDINGS = """
from tournaments.models import Tournament
from tournaments.scoring import rebuild
from tournaments.standings import read_standings
cups = Tournament.objects.order_by("pk")
rows = [(cup, row) for cup in cups for row in read_standings(cup).rows]
print([(row.name, row.place, rebuild(cup), cup.keeps_secret) for cup, row in rows])
"""


@pytest.fixture
def source(install, database_url, transactional_db, _shared_site):
    """A branded site on the test database, with games of each kind and two tournaments."""
    _shared_site.stop()  # A restore refuses while any site uses the database.
    ada, grace = games.make_player("Ada"), games.make_player("Gråce")
    ada.preferences = {"note": 'a "quoted"\nline ✓'}
    ada.save()
    games.win(games.start(ada))
    games.lose(games.start(grace))
    games.start(grace, level="hard")
    import_replay(data=evf(), by=ada)
    series = Series.objects.create(
        repeat="weekly", local_time=time(18, 30), minutes=60, stopped=True
    )
    over = cups.make_tournament(name="Zoë’s cup", organiser=ada, series=series)
    cups.win_in(over, grace)
    cups.close(over)
    cups.win_in(cups.make_tournament("same-boards", audience="private", organiser=grace), ada)
    brand(
        **{"name": "Zoë’s club", "logo": picture(), "accent": "#000080", "contact": "Room 4"},
        **{"announcement": "Finals", "first_day": date(2020, 1, 1), "last_day": date(2999, 1, 1)},
        **{"about": "*Us*", "privacy": "Little", "terms": "Be kind"},
    )
    return install("source", env={"DATABASE_URL": database_url})


def rewritten(backup, change):
    """Return a copy of a backup, after `change` has edited its {name: bytes}."""
    with ZipFile(backup) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    change(members)
    with ZipFile(copy := backup.with_name("changed.zip"), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return copy


@pytest.mark.postgres
def test_a_site_moves_between_every_kind_of_database_unchanged(
    source, install, outside_database, tmp_path
):
    for name, verdict, cell in [("Ada", Verdict.RIGHT, SAFE), ("Gråce", Verdict.NUDGED, None)]:
        player = User.objects.get(username=name).player
        record(player=player, puzzle=stocked(), verdict=verdict, cell=cell, moves_puzzle=True)
        LessonProgress.objects.create(player=player, lesson="one-one", next_board=3, solved=2)
    blunder(learner := games.make_player("Linus"))
    examine_some(learner)
    original = source.python(DESCRIBE)
    for rows in (
        "games.Game 7 ",
        "tournaments.Attempt 2 ",
        "learn.ExaminedGame 1 ",
        "learn.LessonProgress 2 ",
        "learn.Mistake 1 ",
        "learn.PuzzleAttempt 2 ",
        "learn.PuzzleRating 1 ",
        "branding.Branding 1 ",
        "branding.LogoFile 6 ",
    ):
        assert rows in original
    route = [
        install("sqlite", env=NO_POSTGRES),
        install("embedded"),
        install("outside", env={"DATABASE_URL": outside_database}),
    ]
    for number, (here, there) in enumerate(zip([source, *route], route, strict=False)):
        backup = tmp_path / f"{number}.zip"
        here.output("backup", backup)
        there.output("restore", backup)
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    assert there.python(DESCRIBE) == original
    assert there.python(SHOWN) == "True b'PNG'"
    assert there.python(STANDINGS) == "[('Gråce', 1, 0, False), ('Ada', 1, 0, True)]"
    assert (there.data / "secret-key").read_text() == (source.data / "secret-key").read_text()
    there.add_user("Newcomer")  # Its id must follow the restored ones.
    assert there.users() == ["Ada", "Gråce", "Linus", "Newcomer"]


def test_a_refused_or_failed_restore_changes_nothing(source, tmp_path):
    source.output("backup", backup := tmp_path / "site.zip")
    assert "already exists" in source.refusal("backup", backup)
    assert "No such file or directory" in source.refusal("backup", f"{tmp_path}/missing/")
    games.make_player("Later")
    before = source.python(DESCRIBE)

    def lose_a_row(members):
        members["games_game.jsonl"] = b"".join(members["games_game.jsonl"].splitlines(True)[1:])

    def from_the_future(members):
        manifest = json.loads(members[MANIFEST])
        manifest["migrations"].append(["games", "9999_hexagons"])
        members[MANIFEST] = json.dumps(manifest)

    (cut := tmp_path / "cut.zip").write_bytes(backup.read_bytes()[:-100])
    assert "--replace" in source.refusal("restore", backup)
    assert "is damaged" in source.refusal("restore", "--replace", cut)
    assert "5 of its 6" in source.refusal("restore", "--replace", rewritten(backup, lose_a_row))
    assert "newer" in source.refusal("restore", "--replace", rewritten(backup, from_the_future))
    assert source.python(DESCRIBE) == before


def test_a_backup_from_an_older_version_is_migrated_as_it_is_restored(install, tmp_path):
    site = install(env=NO_POSTGRES).migrated()
    site.add_user("Ada")
    site.output("migrate", "account", "0005")
    site.output("backup", backup := tmp_path / "old.zip")
    site.add_user("Later")
    site.output("restore", "--replace", backup)
    assert "[ ]" not in site.output("showmigrations")
    assert site.users() == ["Ada"]


def test_a_backup_is_of_one_moment_and_holds_up_no_writer(transactional_db, tmp_path, monkeypatch):
    games.make_player("Ada")
    latecomers = ["Grace"]

    def encode_while_somebody_signs_up(row):
        if latecomers:
            with ThreadPoolExecutor() as thread:
                thread.submit(releasing_connection, games.make_player, latecomers.pop()).result()
        return encode_row(row)

    monkeypatch.setattr(write, "encode_row", encode_while_somebody_signs_up)
    tables = write.write_backup(path=tmp_path / "site.zip", secret_key=None)["tables"]
    assert (tables["accounts_player"]["rows"], tables["accounts_user"]["rows"]) == (1, 1)
    assert User.objects.count() == 2


@pytest.mark.postgres
def test_a_backup_reads_a_table_in_batches(transactional_db, tmp_path, monkeypatch):
    games.make_player("Ada")
    cursors = []

    def encode_and_look(row):
        if "Ada" in row:
            cursors.extend(connection.connection.execute("SELECT statement FROM pg_cursors"))
        return encode_row(row)

    monkeypatch.setattr(write, "encode_row", encode_and_look)
    write.write_backup(path=tmp_path / "site.zip", secret_key=None)
    assert any("accounts_user" in statement for (statement,) in cursors)


def test_a_running_site_can_be_backed_up_but_not_restored_over(source, install, tmp_path):
    source.start()
    (folder := tmp_path / "backups").mkdir()
    source.output("backup", folder)
    [backup] = folder.iterdir()
    assert "The site is running" in source.refusal("restore", "--replace", backup)
    if source.env["DATABASE_URL"].startswith("postgres"):
        elsewhere = install("elsewhere", env={"DATABASE_URL": source.env["DATABASE_URL"]})
        assert "The site is running" in elsewhere.refusal("restore", "--replace", backup)
