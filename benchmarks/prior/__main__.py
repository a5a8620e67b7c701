"""python -m benchmarks.prior SETS --out matching/prior.json

With --leave-out a,b c,d it also writes a.json and b.json beside that file, from all sets but a and
b, and so on. Those are the priors to measure a set with.
"""

from argparse import ArgumentParser
from pathlib import Path

from benchmarks.entity_sets import EntitySet
from benchmarks.prior.lessons import from_public_set, generated
from benchmarks.prior.training import train


def main() -> None:
    parser = ArgumentParser(usage=__doc__)
    parser.add_argument("sets", type=Path, help="a folder with a folder for each labelled set")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--leave-out", nargs="*", default=[], metavar="NAMES")
    options = parser.parse_args()

    folders = sorted(folder for folder in options.sets.iterdir() if folder.is_dir())
    lessons = [lesson for folder in folders for lesson in from_public_set(EntitySet.read(folder))]
    lessons += generated()
    options.out.write_text(train(lessons).to_text())
    for names in (group.split(",") for group in options.leave_out):
        text = train([lesson for lesson in lessons if lesson.name not in names]).to_text()
        for name in names:
            options.out.with_name(f"{name}.json").write_text(text)


if __name__ == "__main__":
    main()
