"""Work that would otherwise fall on whoever comes first. It needs no database."""

import schemamap
from core.pretrained import is_fetched
from schemamap.models import model_names


def warm_matcher() -> None:
    """Load the matcher's loops, or compile them after an install."""
    import matching
    from core import synthetic

    matching.match(synthetic.people(100, seed=0).frame)


def warm_mapper() -> None:
    """Load the mapper's models. A download is left to a job, which can show its progress."""
    settings = schemamap.Settings(doubt=0)  # so that FLAN-T5 is asked
    if all(map(is_fetched, model_names(settings.model))):
        schemamap.map_columns({"city": ["Leeds"]}, settings=settings)
