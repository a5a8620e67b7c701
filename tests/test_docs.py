import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
EXAMPLES = re.findall(r"```python\n(.*?)```", (ROOT / "docs/library.md").read_text(), re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_example_of_mapping_and_matching():
    names = {}
    exec(EXAMPLES[0], names)
    assert names["targets"]["Nachname"] == "last_name"
    assert 250 < names["result"].golden.height < 350


def test_the_example_of_answering():
    names = {}
    exec(EXAMPLES[1], names)
    assert names["decisions"].height == 60
    assert names["outcome"].clusters["cluster"].n_unique() == pytest.approx(
        names["sample"].entity.n_unique(), abs=10
    )
