import pytest

from core.embedding import embed
from core.errors import InputError
from core.pretrained import fetch, in_batches, is_fetched, load

MODEL = "sentence-transformers/all-MiniLM-L12-v2"


def test_a_fetched_model_needs_no_network_and_stays_loaded(monkeypatch):
    folder = fetch(MODEL)
    monkeypatch.setattr("socket.socket", None)
    assert fetch(MODEL) == folder
    assert is_fetched(MODEL)
    assert not is_fetched("nobody/nothing")
    assert load(MODEL) is load(MODEL)


def test_a_model_that_cannot_be_had_is_explained(tmp_path):
    with pytest.raises(InputError, match=r"could not be downloaded.*fetch-models"):
        fetch("not a name")
    with pytest.raises(InputError, match="could not be loaded"):
        load(str(tmp_path))


def test_batches_are_halved_until_they_fit():
    import torch

    def step(batch, room=3):
        if len(batch) > room:
            raise torch.OutOfMemoryError
        return list(batch)

    assert list(in_batches(range(5), step, 8)) == [[0, 1], [2, 3], [4]]
    with pytest.raises(torch.OutOfMemoryError):
        list(in_batches(range(5), lambda batch: step(batch, 0), 8))


def test_embeddings_keep_their_order():
    long, short, other = embed(["the number of the telephone", "phone", "price"], MODEL)
    assert long @ short > long @ other
    assert short @ short == pytest.approx(1)
