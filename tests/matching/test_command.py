import subprocess
import sys

import polars as pl

from core.synthetic import people


def matchdesk(folder, *words):
    command = [sys.executable, "-m", "webapp", "match", *map(str, words), "--out", folder / "out"]
    return subprocess.run(command, capture_output=True, text=True)


def test_writes_the_four_files_and_warns_of_contradictions(tmp_path):
    frame = people(200, 950).frame
    frame.with_row_index("id").write_csv(tmp_path / "people.csv")
    (tmp_path / "labels.csv").write_text("left_id,right_id,label\n1,2,1\n2,3,1\n1,3,0\n")
    done = matchdesk(
        tmp_path, tmp_path / "people.csv", "--id", "id", "--labels", tmp_path / "labels.csv"
    )
    assert (done.returncode, done.stdout) == (0, "")
    assert "1 = 2 = 3" in done.stderr
    columns = {
        path.stem: pl.read_csv(path, n_rows=0).columns for path in (tmp_path / "out").iterdir()
    }
    cells = [f"{side}_{name}" for side in ("left", "right") for name in frame.columns]
    assert columns == {
        "entities": ["source", "id", "entity_id"],
        "golden": ["entity_id", *frame.columns],
        "pairs": ["left_id", "right_id", "probability", "match"],
        "questions": ["left_id", "right_id", *cells],
    }


def test_a_bad_prior_is_refused_in_a_sentence(tmp_path):
    table = tmp_path / "people.csv"
    people(20, 951).frame.write_csv(table)
    done = matchdesk(tmp_path, table, "--prior", table)
    assert done.returncode == 1
    assert "not a Matchdesk prior" in done.stderr and "Traceback" not in done.stderr
