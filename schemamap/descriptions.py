"""Reading a data dictionary: a table with `column`, `description` and, optionally, `side`."""

from pathlib import Path

from core.errors import InputError
from core.tables import find_column, read_table


def read_descriptions(path: Path) -> tuple[dict[str, str], dict[str, str]]:
    """The descriptions of the source's columns, and of the target's."""
    frame = read_table(path).frame
    side, name, text = (find_column(frame.columns, c) for c in ("side", "column", "description"))
    if name is None or text is None:
        raise InputError(f"{path.name} needs the columns “column” and “description”.")
    sides: dict[str, dict[str, str]] = {"source": {}, "target": {}}
    for row in frame.iter_rows(named=True):
        which = row[side].strip().casefold() if side else "source"
        if which not in sides:
            raise InputError(f"In {path.name}, “side” must be source or target, not “{which}”.")
        sides[which][row[name].strip()] = row[text].strip()
    return sides["source"], sides["target"]
