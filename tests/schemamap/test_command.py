import json
import os
import subprocess
import sys

from schemamap import Example, builtin_schema
from schemamap.examples import dump_examples


def matchdesk(folder, *arguments):
    environment = os.environ | {"MATCHDESK_DATA_DIR": str(folder / "data")}
    environment.pop("DJANGO_SETTINGS_MODULE", None)
    command = [sys.executable, "-m", "webapp", *map(str, arguments)]
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def test_map_prints_a_line_for_each_file(tmp_path):
    people, goods, schema, store = (tmp_path / n for n in ("a.csv", "b.csv", "s.json", "e.json"))
    people.write_text("id,surname,zq\n1,Okafor,x\n")
    goods.write_text("sku;unit price;stock\n")
    schema.write_text(json.dumps(builtin_schema().to_json()))
    store.write_text(dump_examples([Example("zq", "Profile.Notes", "Profile")]))
    done = matchdesk(tmp_path, "map", people, goods, "--schema", schema, "--examples", store)

    first, second = map(json.loads, done.stdout.splitlines())
    assert (first["file"], first["keys"]) == (str(people), ["id"])
    assert list(first["columns"][0]) == ["name", "target", "confidence", "candidates"]
    assert first["columns"][2]["target"] == "Profile.Notes"
    assert second["columns"][1]["candidates"][0] == "Product.Pricing.Price"
    assert not (tmp_path / "data").exists()


def test_bad_input_is_one_sentence(tmp_path):
    table = tmp_path / "a.csv"
    table.write_text("id\n1\n")
    done = matchdesk(tmp_path, "map", table, "--onto", table, "--descriptions", table)
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr == "a.csv needs the columns “column” and “description”.\n"
