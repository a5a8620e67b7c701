"""The docs' walk-through, against the real server, workers and models."""

import json
import os
import re
import shutil
import subprocess

import pytest

from core.tables import read_table
from tests.live.stack import ROOT
from webapp.apikeys.services import create_key


@pytest.mark.skipif(not all(map(shutil.which, ("curl", "jq"))), reason="It needs curl and jq.")
def test_the_walk_through(stack, tmp_path):
    steps = re.findall(r"```bash\n(.*?)```", (ROOT / "docs/api.md").read_text(), re.DOTALL)
    done = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", "\n".join(steps)],
        env=os.environ | {"SERVER": stack.url, "KEY": create_key(stack.actor, "Docs")[1]},
        cwd=tmp_path,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert read_table(tmp_path / "golden.csv").frame.height == 3
    found = json.loads((tmp_path / "lookup.json").read_text())["results"][0]
    assert [member["key"] for member in found["entity"]["members"]] == ["4"]
