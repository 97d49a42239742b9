import unicodedata
from io import StringIO
from urllib.parse import quote, unquote, urljoin

import pytest
from django.core.exceptions import ValidationError
from django.core.management import CommandError, call_command
from django.db import IntegrityError
from hypothesis import given
from hypothesis import strategies as st

from accounts.models import User
from accounts.names.lookalikes import name_key, skeleton, tidy_name
from accounts.names.rules import check_spelling
from accounts.services import clean_name
from tests.accounts.support import make_user, sign_in, sign_up, text, visitor

pytestmark = pytest.mark.django_db

REAL_NAMES = [
    *("Mary O'Neil", "Jean-Luc", "J. R. Smith Jr.", "x_sweeper_99", "Nguyễn Thị Hằng", "Işık"),
    *("Gal·la", "Kaʻiulani", "Ọláolúwa", "Дмитрий", "Ivan Петров", "Αλέξανδρος", "Արամ", "ნინო"),
    *("प्रियंका", "श्रीकृष्ण", "র\u200d্যাব", "ශ්\u200dරී", "தமிழ்செல்வி", "สมศักดิ์", "น้ำผึ้ง", "ສົມຄຳ"),
    *("علی\u200cرضا", "محمد عبد الله", "ג׳ורג׳", "李", "王小明", "佐々木さくら", "ジョン・スミス"),
    *("김민준", "Ken太郎", "བསྟན་འཛིན", "ကျော်စွာ", "សុវណ្ណ", "ተስፋዬ"),
    *("Badminton", "Modesto", "Ahmad Minhas", "Stafford", "Vladimir", "Sarah Guest", "Modi"),
]


@pytest.mark.parametrize("name", REAL_NAMES)
def test_a_real_name_in_any_script_is_kept_as_written(name):
    assert clean_name(name) == unicodedata.normalize("NFC", name)


@pytest.mark.parametrize("name", ["Mary O'Neil", "प्रियंका", "น้ำผึ้ง", "علی\u200cرضا", "王小明"])
def test_a_real_name_signs_up_and_in(client, name):
    sign_up(client, name)
    client.logout()
    sign_in(client, name)
    assert visitor(client).user_id == User.objects.get(username=name).pk


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("An\u200ba", "invisible character U+200B at position 3"),
        ("An\u200ca", "invisible character U+200C"),
        ("Ana\u202e", "invisible character U+202E"),
        ("An\u00ada", "invisible character U+00AD"),
        ("Ana\ufe0f", "invisible character U+FE0F"),
        ("\u3164", "invisible character"),
        ("علی\u200c", "invisible character U+200C"),
        ("a/b", "cannot contain “/”"),
        ("<b>", "cannot contain “<”"),
        ("50%", "cannot contain “%”"),
        ("a\u2800", "cannot contain"),
        ("..", "Start the name with a letter"),
        ("-Ana", "Start the name with a letter"),
        ("\u0301a", "Start the name with a letter"),
        ("Z" + "\u0353" * 5, "at most 4 marks"),
        ("P\u0430ul", "mixes Cyrillic and Latin"),
        ("a" * 31, "at most 30 characters; this has 31"),
        ("a" * 100_000, "far too long"),
    ],
    ids=lambda value: ascii(value[:30]),
)
def test_a_name_that_cannot_be_read_is_refused_with_the_reason(client, name, reason):
    assert reason in text(sign_up(client, name))
    assert not User.objects.exists()


@pytest.mark.parametrize(
    "name",
    [
        *("admin", "ADMIN", "Adm1n", "4dmin", "ádmin", "adrnin", "a.d.m.i.n", "admin7", "AdminBob"),
        *("TheAdmin", "Moderator", "M0derator", "xmoderatorx", "Ana Mod", "mod_ana", "ModAna"),
        *("МОԀ", "Ｓｔａｆｆ", "Official Ana", "Beaconfield Team", "Guest 12", "support"),
    ],
)
def test_a_name_like_a_moderators_is_refused(name):
    with pytest.raises(ValidationError, match="keeps for itself and its moderators"):
        clean_name(name)


@pytest.mark.parametrize(
    ("taken", "wanted"),
    [
        ("Ana", "aNA"),
        ("Ana Lu", "  ana \u00a0 lu\r\n"),
        ("José", "JOSE\u0301"),
        ("Straße", "STRASSE"),
        ("Дмитрий", "дмитрий"),
        ("ışık", "IŞIK"),
        ("İpek", "ipek"),
        ("Ana", "\ufeffＡｎａ"),
        ("O'Neil", "o’neil"),
    ],
)
def test_every_way_of_typing_a_name_is_that_name(client, taken, wanted):
    user = make_user(taken)
    assert "That name is taken" in text(sign_up(client, wanted))
    sign_in(client, wanted)
    assert visitor(client).user_id == user.pk


@pytest.mark.parametrize(
    ("taken", "wanted"),
    [
        ("Bill", "BiII"),
        ("Bill", "Bi11"),
        ("Bob", "B0b"),
        ("BOB", "ВОВ"),
        ("coco", "сосо"),
        ("Emma", "Ernma"),
        ("ANNA", "ΑΝΝΑ"),
        ("Ana Lu", "Ana_Lu"),
        ("علیرضا", "علی\u200cرضا"),
        ("علی", "على"),
        ("カロ", "力口"),
    ],
)
def test_a_look_alike_is_refused_and_told_of_whom(taken, wanted):
    make_user(taken)
    with pytest.raises(ValidationError, match=f"looks too like “{taken}”"):
        clean_name(wanted)


@pytest.mark.parametrize(("taken", "wanted"), [("Jose", "José"), ("Ali", "All"), ("कमल", "कमला")])
def test_a_name_that_reads_differently_is_free(taken, wanted):
    make_user(taken)
    assert clean_name(wanted) == wanted


@pytest.mark.parametrize("twin", ["BILL", "BiII"])
def test_the_database_itself_refuses_a_twin(twin):
    make_user("Bill")
    with pytest.raises(IntegrityError):
        User.objects.bulk_create([User(username=twin)])


def test_createsuperuser_may_take_a_reserved_name_but_no_twin_and_no_slash():
    def create(name):
        call_command("createsuperuser", username=name, interactive=False, stdout=StringIO())

    create("admin")
    assert User.objects.get().player.name == "admin"
    with pytest.raises(CommandError, match="looks too like"):
        create("adrnin")
    with pytest.raises(CommandError, match="cannot contain"):
        create("a/b")


@given(st.text(max_size=12) | st.text("a1._-' /\\?#%\u0301\u200c．／", max_size=4))
def test_any_accepted_name_is_one_segment_of_a_url_and_finds_itself(typed):
    try:
        check_spelling(typed)
    except ValidationError:
        return
    name = tidy_name(typed)
    url = urljoin("http://site/players/", f"./{quote(name)}/")
    assert unquote(url).split("/")[3:] == ["players", name, ""]
    assert (name_key(name), skeleton(name)) == (name_key(typed), skeleton(typed))
