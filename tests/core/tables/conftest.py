import pytest

from core.tables import ReadOptions, read_table


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")

    def run(content, name="table.csv", **options):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(folder / name, ReadOptions(**options))

    return run
