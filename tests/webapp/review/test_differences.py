import html
import random
import re

import pytest

from webapp.review.differences import marked, words


@pytest.mark.parametrize(
    ("text", "other", "expected"),
    [
        ("José O'Neil", "JOSE ONEIL", "José O&#x27;Neil"),
        ("12 Oakley Street", "12 Oakey Street", "12 Oak<mark>l</mark>ey Street"),
        ("Byron, Ada", "Ada Byron", "Byron, Ada"),
        ("red wool hat", "hat", "<mark>red wool</mark> hat"),
        ("Ada", "", "Ada"),
        ("<b>x</b>", "x", "&lt;<mark>b</mark>&gt;x&lt;/<mark>b</mark>&gt;"),
    ],
)
def test_only_real_differences_are_marked(text, other, expected):
    assert marked(text, other) == expected


def test_in_prose_the_shared_words_stand_out():
    prose = "a long and winding account of the Sony DVP player that goes on for quite a while"
    result = marked(prose, "", words(["sony dvp"]))
    assert "<b>Sony DVP</b>" in result
    assert "<mark>" not in result


def test_marking_never_changes_the_text():
    chance = random.Random(0)
    for _ in range(300):
        text, other = (
            "".join(chance.choices("abcßé李 <&-.", k=chance.randrange(60))) for _ in "12"
        )
        bare = re.sub(r"</?(mark|b)>", "", marked(text, other, words([other])))
        assert "<" not in bare
        assert html.unescape(bare) == text


def test_another_spelling_of_the_same_date_is_not_a_difference(
    project, import_table, match, sign_in, steward
):
    others = "".join(f"Person {n},19{n}-03-2{n % 9}\n" for n in range(40, 60))
    source = import_table(f"name,born\nAda,1959-12-01\nAda,1 Dec 1959\n{others}")
    match()
    left, right = source.records.order_by("pk").values_list("pk", flat=True)[:2]
    page = sign_in(steward).get(f"/projects/{project.pk}/review/pairs/{left}-{right}/")
    assert [line.state for line in page.context["card"].lines] == ["same", "same"]
