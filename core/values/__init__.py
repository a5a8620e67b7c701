"""What kind of value a column holds, and one spelling for each value of that kind."""

from core.values.detection import detect_kind, header_words
from core.values.kinds import Kind
from core.values.normalising import normalise
from core.values.placeholders import is_placeholder

__all__ = ["Kind", "detect_kind", "header_words", "is_placeholder", "normalise"]
