import html
import json
import re

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone
from django.utils.html import strip_tags

from games.models import Game
from games.services import abandon
from stats.groups.services import leave_group
from stats.services import set_standing
from tests.games.support import lose, make_player, win
from tests.moderation.support import make_moderator
from tests.tournaments.organising.support import make_group
from tests.tournaments.support import MINUTE, close, enter, make_tournament, start_in, win_in
from tournaments.models import Series, Tournament

pytestmark = pytest.mark.django_db


def browser_of(player):
    client = Client()
    if player:
        client.force_login(player.user)
    return client


def fetch(player, url):
    response = browser_of(player).get(url)
    assert response.status_code == 200
    return response.text


def words(page):
    return " ".join(html.unescape(strip_tags(page)).split())


def page_of(tournament, player=None, query=""):
    return fetch(player, tournament.get_absolute_url() + query)


def route(name, tournament):
    return reverse(f"tournaments:{name}", args=[tournament.code])


def score_of(tournament, player):
    return words(fetch(player, route("score", tournament)))


def result_of(game, player):
    return fetch(player, reverse("stats:result", args=[game.pk]))


def verdict_of(game):
    return words(re.search(r"<p data-verdict>.*?</p>", result_of(game, game.player), re.S)[0])


def table_in(page):
    found = re.search(r'<script type="application/json">(.*?)</script>', page)
    return found and json.loads(found[1])


def test_joining_and_leaving_can_be_repeated_and_a_game_makes_an_entry_stay():
    cup, ada = make_tournament(), make_player("ada")
    client = browser_of(ada)

    def twice(name):
        return [client.post(route(name, cup), follow=True).text for _ in range(2)][-1]

    assert table_in(twice("join"))
    assert route("leave", cup) in page_of(cup, ada)
    assert route("join", cup) in twice("leave")
    assert not cup.entrants.exists()
    lose(start_in(cup, ada))
    assert route("leave", cup) not in page_of(cup, ada)
    assert "so your entry stays" in twice("leave")


def test_a_guest_is_led_to_sign_in_and_back_and_a_late_joiner_is_told_why_not():
    cup = make_tournament()
    assert f'name="next" value="{cup.get_absolute_url()}"' in " ".join(page_of(cup).split())
    assert Client().post(route("join", cup)).url.endswith(f"?next={cup.get_absolute_url()}")
    close(cup)
    client = browser_of(make_player("ada"))
    assert "This tournament has ended." in client.post(route("join", cup), follow=True).text
    for code, status in (("BCDFGHJK", 404), ("%00", 400)):
        assert client.post(f"/tournaments/{code}/join/", follow=True).status_code == status


def test_the_table_waits_for_the_start_and_finds_a_running_game_at_its_own_level():
    soon, cup = make_tournament(starts_in=MINUTE), make_tournament(easy=1, hard=1)
    [ada] = enter(soon, "ada")
    assert table_in(page_of(soon, ada))["firstClick"] is False
    win_in(cup, ada)
    levels = {
        query: table_in(page_of(cup, ada, f"?level={query}"))["start"]["level"]
        for query in ("", "+EASY+", "medium", "%00")
    }
    assert levels == {"": "hard", "+EASY+": "easy", "medium": "hard", "%00": "hard"}
    game = start_in(cup, ada)
    table = table_in(page_of(cup, ada, "?level=hard"))
    assert (table["game"], table["width"], table["hints"]) == (str(game.pk), 9, 0)


def test_best_times_says_what_each_game_did_and_what_would_improve_the_score():
    cup = make_tournament(easy=2, medium=2)
    [ada] = enter(cup, "ada")
    assert "Two Easy wins. Two Medium wins." in score_of(cup, ada)
    assert verdict_of(win_in(cup, ada, 41_200)) == "It counts. You have 1 win in 0:41.200."
    assert "One more Easy win." in score_of(cup, ada)
    win_in(cup, ada, 50_000)
    assert verdict_of(win_in(cup, ada, 60_000)).startswith("It is not among your 2 best on Easy")
    best = win_in(cup, ada, 20_000, started_at=timezone.now() - MINUTE)
    assert verdict_of(best) == "It counts, in place of your 0:50.000. You have 2 wins in 1:01.200."
    assert "Two Medium wins. Beat 0:41.200 on Easy. Easy 0:20.000 0:41.200" in score_of(cup, ada)
    assert verdict_of(lose(start_in(cup, ada))).startswith("Only wins count")

    set_standing(game=best, standing="held")
    assert verdict_of(best).startswith("It is held for review")
    assert "Held for review Easy win" in score_of(cup, ada)
    set_standing(game=best, standing="disqualified")
    assert "disqualified" in verdict_of(best)
    assert not re.search("(?i)leaderboard|tables of times|Same field", result_of(best, ada))

    cut_off = start_in(cup, ada)
    close(cup)
    assert verdict_of(cut_off) == "It does not count: the tournament had ended."
    assert "New field" not in result_of(cut_off, ada)


def test_same_boards_goes_board_by_board_and_keeps_its_secrets_until_the_close():
    cup = make_tournament("same-boards", easy=3)
    [ada] = enter(cup, "ada")
    lost = lose(start_in(cup, ada))
    result = result_of(lost, ada)
    assert verdict_of(lost).startswith("Board 1 is not cleared.")
    assert "Next board" in result
    assert "until the tournament closes" in result
    assert "Board 2 of 3 is next." in score_of(cup, ada)
    won = win(start_in(cup, ada))
    assert verdict_of(won) == "It counts. You have 1 board in 0:30.000."
    replays = [game.get_absolute_url() for game in (lost, won)]
    shown = result + result_of(won, ada) + page_of(cup, ada)
    assert not re.search(f"3BV/s|Efficiency|Try again|Same field|{'|'.join(replays)}", shown)

    last = start_in(cup, ada)
    abandon(game_id=last.pk)
    assert "That was the last board." in result_of(last, ada)
    assert "You have played every board." in score_of(cup, ada)
    close(cup)
    assert all(f'href="{url}"' in page_of(cup, ada) for url in replays)
    assert "Replay and review" in result_of(lost, ada)


def test_a_result_tells_a_spectator_nothing_of_a_private_tournament_or_of_a_hold():
    cup = make_tournament(audience="private")
    [ada] = enter(cup, "ada")
    game = win_in(cup, ada)
    set_standing(game=game, standing="held")
    result = result_of(game, make_player("bob"))
    assert "0:30.000" in result
    assert not re.search(f"(?i){cup.code}|{cup.name}|held|<button", result)
    assert "noindex" in page_of(cup)
    assert "noindex" not in page_of(make_tournament())


def test_the_end_has_the_podium_and_the_next_in_the_series_but_no_private_replay():
    series = Series.objects.create(repeat="daily", local_time="18:00", minutes=60)
    cup = make_tournament(series=series, name="<i>Cup</i>")
    following = make_tournament(series=series, starts_in=24 * 60 * MINUTE)
    ada, bob, _ = enter(cup, "ada", "bob", "cy")
    hidden, shown = win_in(cup, ada, 20_000), win_in(cup, bob)
    ada.user.private = True
    ada.user.save()
    close(cup)
    page = page_of(cup, bob)
    podium = re.search(r'<ol class="tournament-podium".*?</ol>', page, re.S)[0]
    assert words(podium) == "1 ada 1 win in 0:20.000 2 bob 1 win in 0:30.000"
    for url in (following.get_absolute_url(), series.get_absolute_url(), shown.get_absolute_url()):
        assert f'href="{url}"' in page
    assert str(hidden.pk) not in page
    assert hidden.get_absolute_url() in page_of(cup, ada)
    assert "<i>" not in page
    assert table_in(page) is None
    Game.objects.filter(pk=shown.pk).update(standing="held")
    assert "This result is provisional" in page_of(cup)
    Tournament.objects.filter(pk=cup.pk).update(voided=True)
    assert "tournament-podium" not in page_of(cup)
    assert verdict_of(hidden).endswith("No game counts.")


def test_only_the_organiser_has_tools_and_a_removed_entrant_has_no_table():
    owner = make_player("owner")
    cup = make_tournament(audience="private", organiser=owner)
    [ada] = enter(cup, "ada")
    assert route("entrants", cup) in page_of(cup, owner)
    cup.entrants.update(removed=True)
    page = page_of(cup, ada)
    assert "The organiser has removed you" in page
    assert not re.search(f"{route('entrants', cup)}|{route('join', cup)}", page)
    assert table_in(page) is None


def test_the_organisers_tools_come_first_or_under_their_board_and_a_moderator_has_a_link():
    owner = make_player("owner")
    cup = make_tournament(audience="private", organiser=owner)

    def order():
        return re.findall(
            r'id="(organiser-tools|tournament-(?:standings|rules))"', page_of(cup, owner)
        )

    assert order() == ["organiser-tools", "tournament-standings", "tournament-rules"]
    browser_of(owner).post(route("join", cup))
    assert order() == ["tournament-standings", "organiser-tools", "tournament-rules"]
    assert 'href="#organiser-tools"' in page_of(cup, owner)

    in_admin = reverse("admin:tournaments_tournament_change", args=[cup.pk])
    assert in_admin not in page_of(cup, owner)
    moderator = Client()
    moderator.force_login(make_moderator())
    assert in_admin in moderator.get(cup.get_absolute_url()).text
    assert moderator.get(in_admin).status_code == 200


def test_a_guest_is_told_before_signing_in_that_a_groups_tournament_needs_its_invitation():
    group = make_group(make_player("owner"))
    series = Series.objects.create(repeat="daily", local_time="18:00", minutes=60)
    cup = make_tournament(audience="group", group=group, series=series)
    by_code = f"{reverse('tournaments:list')}?code={cup.code}"
    for url in (cup.get_absolute_url(), series.get_absolute_url(), by_code):
        page = words(Client().get(url, follow=True, headers={"Accept": "text/html"}).text)
        assert page.count("ask the group's owner for its invitation") == 1
        assert cup.name not in page
        assert group.name not in page
    assert "messages" not in Client().get(route("score", cup)).cookies


def test_someone_who_has_left_the_group_is_told_their_place_and_nobody_elses():
    grace, ada, alan = (make_player(name) for name in ("Grace", "Ada", "Alan"))
    group = make_group(grace, ada, alan)
    cup = make_tournament(audience="group", group=group)
    win_in(cup, grace, 10_000)
    win_in(cup, ada, 20_000)
    for leaver in (ada, alan):
        leave_group(group=group, player=leaver)
    close(cup)
    page = words(fetch(ada, ada.notices.get().link))
    assert "You are no longer in this tournament’s group" in page
    assert "you are 2nd of 2" in page
    assert "Grace" not in page
    assert browser_of(ada).get(route("results", cup)).status_code == 403
    assert browser_of(alan).get(cup.get_absolute_url()).status_code == 403


def test_a_finished_tournament_leads_to_the_one_of_its_series_that_is_running():
    series = Series.objects.create(repeat="daily", local_time="18:00", minutes=60)
    first, _, running = (
        make_tournament(series=series, starts_in=-minutes * MINUTE) for minutes in (300, 200, 10)
    )
    close(first)
    page = " ".join(page_of(first).split())
    assert f'href="{running.get_absolute_url()}"> Go to the one running now' in page


def test_the_front_page_and_the_guide_lead_to_tournaments():
    for url in ("/", reverse("guide")):
        main = fetch(None, url).partition("<main")[2].partition("</main>")[0]
        assert f'href="{reverse("tournaments:list")}"' in main


@pytest.mark.parametrize("format", ["best-times", "same-boards"])
def test_the_page_and_a_result_take_few_queries_however_many_have_played(format):
    cup = make_tournament(format)
    games = [win_in(cup, player) for player in enter(cup, "ada", "bob", "cy", "di")]
    client = browser_of(games[0].player)

    def queries(url):
        client.get(url)
        with CaptureQueriesContext(connection) as captured:
            assert client.get(url).status_code == 200
        return len(captured)

    assert queries(cup.get_absolute_url()) <= queries(reverse("stats:daily"))
    assert queries(reverse("stats:result", args=[games[0].pk])) <= 8
    assert queries(route("score", cup)) <= 6
