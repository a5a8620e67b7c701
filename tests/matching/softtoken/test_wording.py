import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import InputError
from core.pretrained import fetch
from matching import Source
from matching.softtoken.options import CPU_MODEL
from matching.softtoken.passages import read_passage
from matching.softtoken.records import Records
from matching.softtoken.templates import check_template, sentence


@pytest.fixture(scope="module")
def tokenizer():
    from transformers import AutoTokenizer

    return AutoTokenizer.from_pretrained(fetch(CPU_MODEL))


def spoken(record, template=""):
    return "".join(lead + value for lead, _, value in sentence(record, template))


def test_nested_columns_are_spoken_and_blanks_left_out():
    record = {"title": "Emma", "year": "", "publicationInfo.page_count": "474"}
    assert spoken(record) == ", the title is Emma, the publication info page count is 474"


def test_a_template_loses_no_column_and_reads_no_placeholder_in_a_value():
    record = {"title": "{brand}", "brand": "", "price": "9"}
    assert spoken(record, "The {title} is by {brand}.") == "The {brand}, the price is 9"


@pytest.mark.parametrize(
    ("template", "cause"),
    [("A {colour}", "not one of"), ("Just words", "no column"), ("{a} {a}", "more than once")],
)
def test_a_faulty_template_is_refused(template, cause):
    with pytest.raises(InputError, match=cause):
        check_template(template, ["a"])


def test_a_long_record_keeps_its_rare_and_shared_words_wherever_they_stand(tokenizer):
    talk = "this is one of the very best that you will ever see in any shop " * 8
    frame = pl.DataFrame({"text": [f"{talk} zx900 kettle", *[talk] * 20, "kettle"]})
    records = Records([Source("shop", frame, range(22))])
    long, short = (
        read_passage(sentence(frame.row(row, named=True)), tokenizer, records.rarity)
        for row in (0, -1)
    )
    tokens = long.beside(short, 12)
    assert len(tokens) <= 12
    assert tokenizer.decode([token.id for token in tokens]).endswith("zx900 kettle")


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.text() | st.sampled_from(["[MASK]", "[SEP] x"]), max_size=4), st.integers(0, 40))
def test_any_text_fits_the_limit_and_stays_text(tokenizer, values, limit):
    record = {f"[MASK]{number}": value for number, value in enumerate(values)}
    passage = read_passage(sentence(record), tokenizer, lambda word: 1)
    ids = [token.id for token in passage.beside(passage, limit)]
    assert len(ids) <= limit
    assert not {tokenizer.mask_token_id, tokenizer.sep_token_id} & set(ids)


def test_a_meaningless_addition_is_one_padding_token(tokenizer):
    passage = read_passage(sentence({"colour": None}), tokenizer, lambda word: 1)
    assert tokenizer.decode([t.id for t in passage.beside(passage, 20)]) == "the colour is [PAD]"
