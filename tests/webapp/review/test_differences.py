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
