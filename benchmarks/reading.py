"""Reading and writing one table in each format.

python -m benchmarks.reading records.csv
"""

import argparse
import gzip
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from core.tables import MEDIA_TYPES, read_table, write_table
from core.tables.xlsx import SHEET_ROWS

SAVED_AS: dict[str, Callable[[str], bytes]] = {
    "utf-16.csv": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "packed.csv.gz": lambda text: gzip.compress(text.encode(), 1),
    "stray-quote.csv": lambda text: (text + 'a 3.5" disk\n').encode(),
}


def seconds(action: Callable[..., object], *arguments: object) -> str:
    wall, processor = time.perf_counter(), time.process_time()
    action(*arguments)
    return f"{time.perf_counter() - wall:7.2f} ({time.process_time() - processor:5.2f})"


def main(table: Path) -> None:
    frame = read_table(table).frame
    print(f"{frame.height:,} rows of {frame.width} columns; seconds (of processor time)")
    print(f"{'':20}{'Read':>15}{'Write':>15}")
    with tempfile.TemporaryDirectory() as folder:
        for format in MEDIA_TYPES:
            if format != "xlsx" or frame.height <= SHEET_ROWS:
                file = Path(folder, f"table.{format}")
                written = seconds(write_table, frame, file, format)
                print(f"{file.name:20}{seconds(read_table, file)}{written}", flush=True)
        text = Path(folder, "table.csv").read_text(encoding="utf-8")
        for name, save in SAVED_AS.items():
            Path(folder, name).write_bytes(save(text))
            print(f"{name:20}{seconds(read_table, Path(folder, name))}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path)
    main(parser.parse_args().table)
