"""Work that would otherwise fall on whoever comes first. It needs no database."""

from pathlib import Path
from tempfile import TemporaryDirectory

import schemamap
from core.pretrained import is_fetched
from schemamap.models import model_names


def warm_matcher() -> None:
    """Load the matcher's loops, or compile them after an install."""
    import matching
    from core import synthetic

    rows = synthetic.people(100, seed=0).frame
    matching.match(rows)
    # A saved run's arrays are read-only, and for those some loops are compiled again.
    with TemporaryDirectory() as folder:
        matching.Run.build([matching.Source("people", rows[:99], range(99))]).save(Path(folder))
        run = matching.Run.load(Path(folder))
        run.lookup(rows.row(99, named=True), "people", run.score().model)
        run.update([matching.Source("people", rows[99:], [99])])


def warm_mapper() -> None:
    """Load the mapper's models. A download is left to a job, which can show its progress."""
    settings = schemamap.Settings(doubt=0)  # so that FLAN-T5 is asked
    if all(map(is_fetched, model_names(settings.model))):
        schemamap.map_columns({"city": ["Leeds"]}, settings=settings)
