"""python -m benchmarks.scale FOLDER... [--generate KIND ROWS] [--answers N]

Times `matchdesk match` on folders of records.csv and clusters.csv, and scores its entities.
--generate first writes such a table of people or products into each folder.
"""

from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from benchmarks.entity_sets import EntitySet
from benchmarks.timing import cost_of
from benchmarks.truth import ROUND, Truth
from core import synthetic


def generate(kind: str, rows: int, folder: Path) -> None:
    sample = getattr(synthetic, kind)(rows, seed=7)
    folder.mkdir(parents=True, exist_ok=True)
    sample.frame.with_row_index("id").write_csv(folder / "records.csv")
    sample.entity.to_frame("cluster").with_row_index("id").write_csv(folder / "clusters.csv")


def measure(folder: Path, most_answers: int, out: Path) -> None:
    data = EntitySet.read(folder)
    truth = Truth(data)
    labels = pl.DataFrame(schema={"left_id": pl.String, "right_id": pl.String, "label": pl.Int8})
    for answers in range(0, most_answers + 1, ROUND):
        labels.write_csv(out / "labels.csv")
        options = "--id", "id", "--labels", out / "labels.csv", "--out", out
        cost = cost_of("match", folder / "records.csv", *options)
        f1 = truth.f1(
            pl.read_csv(out / "entities.csv", columns=["entity_id"]).to_series().to_numpy()
        )
        print(
            f"{folder.name}: {len(data.ids):,} rows, {answers} answers, F1 {f1:.1f}, "
            f"{cost.seconds:.1f} s, {cost.gigabytes:.2f} GB",
            flush=True,
        )
        asked = pl.read_csv(out / "questions.csv", infer_schema=False, columns=[0, 1]).head(ROUND)
        labels = pl.concat([labels, asked.with_columns(truth.labelled(data.keyed(asked))["label"])])


def main() -> None:
    parser = ArgumentParser(usage=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--generate", nargs=2, metavar=("KIND", "ROWS"))
    parser.add_argument("--answers", type=int, default=0)
    options = parser.parse_args()
    for folder in options.folders:
        if options.generate:
            generate(options.generate[0], int(options.generate[1]), folder)
        with TemporaryDirectory() as out:
            measure(folder, options.answers, Path(out))


if __name__ == "__main__":
    main()
