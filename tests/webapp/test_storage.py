import os

import pytest

from webapp import storage


@pytest.fixture(params=["folder", "s3"])
def backend(request, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    files = {**settings.STORAGES["default"], "OPTIONS": {"location": tmp_path / "files"}}
    if request.param == "s3":
        options = {"bucket_name": request.getfixturevalue("bucket")}
        files = {"BACKEND": "storages.backends.s3.S3Storage", "OPTIONS": options}
    settings.STORAGES = settings.STORAGES | {"default": files}


def store_folder(project_id):
    name = storage.new_name(project_id, "runs")
    with storage.writing(name) as folder:
        (folder / "index").mkdir(parents=True)
        (folder / "index" / "words").write_text("ada")
    return name


def test_a_folder_and_a_file_are_read_on_another_machine(backend, settings, tmp_path):
    folder, file = store_folder(1), storage.new_name(1, "uploads")
    with storage.writing(file) as path:
        path.write_text("a,b")

    settings.DATA_DIR = tmp_path / "elsewhere"

    assert (storage.local(folder) / "index" / "words").read_text() == "ada"
    assert storage.local(file).read_text() == "a,b"
    assert set(storage.names_under("")) == {f"{folder}/index/words", file}


def test_a_failed_write_leaves_nothing(backend, settings):
    with pytest.raises(ZeroDivisionError), storage.writing("projects/1/runs/x") as path:
        path.write_text("half")
        raise ZeroDivisionError

    assert not list(storage.names_under(""))
    assert not list(settings.SCRATCH_DIR.iterdir())


def test_deleting_a_project_reaches_other_machines_and_no_other_project(
    backend, settings, tmp_path
):
    erased, kept = store_folder(1), store_folder(12)
    settings.DATA_DIR = tmp_path / "elsewhere"
    storage.delete(storage.project_folder(1))

    settings.DATA_DIR = tmp_path
    storage.evict_deleted()

    assert storage.local(kept).exists()
    with pytest.raises(FileNotFoundError):
        storage.local(erased)


def test_a_folder_is_deleted_whole_while_another_process_adds_to_it(backend, monkeypatch):
    old, new, rmdir = store_folder(1), [], os.rmdir

    def interrupted(*arguments, **options):
        monkeypatch.setattr(os, "rmdir", rmdir)
        new.append(store_folder(1))
        rmdir(*arguments, **options)

    monkeypatch.setattr(os, "rmdir", interrupted)
    storage.delete(f"{storage.project_folder(1)}/runs")
    assert not list(storage.names_under(old))
    assert list(storage.names_under(new[0]))
