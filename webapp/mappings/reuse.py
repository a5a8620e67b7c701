"""Mapping a layout that the project has confirmed before, with no model."""

from schemamap.examples import Memory
from schemamap.validators import shape_of
from schemamap.words import header_key
from webapp.mappings import selectors
from webapp.mappings.models import Mapping, open_choice


def reuse_layout(mapping: Mapping) -> bool:
    """Fill in the draft if an earlier table had these headers and the store remembers them all."""
    source = mapping.source
    names = {header_key(name): name for name in source.columns}
    confirmed = Mapping.objects.filter(source__project=source.project, confirmed_at__isnull=False)
    twin = next(
        (
            m
            for m in confirmed.order_by("-confirmed_at")
            if set(map(header_key, m.targets)) == set(names)
        ),
        None,
    )
    if twin is None:
        return False
    memory = Memory(selectors.examples_for(source.project), selectors.possible_targets(twin))
    choices, guessed = [], {names[header_key(name)] for name in twin.guessed}
    for name, values in selectors.sample_values(source).items():
        example = memory.recall([name], shape_of(values), twin.object_type)
        if example is None:
            return False
        known = {"target": example.target, "predicted": example.target, "guessed": name in guessed}
        choices.append(open_choice(name, **known, confidence=1, remembered=True))
    mapping.columns, mapping.combine, mapping.onto = choices, twin.combine, twin.onto
    mapping.object_type, mapping.only_type = twin.object_type, twin.only_type
    mapping.key = [names[header_key(name)] for name in twin.key]
    return True
