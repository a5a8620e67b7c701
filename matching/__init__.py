"""Entity matching: from tables to entities, learning from a steward's answers."""

from matching.encoding.fields import Field
from matching.entities.decisions import Conflict
from matching.entities.links import LINKS
from matching.entities.outcome import Outcome, Settings
from matching.index import Index
from matching.learning.model import Model
from matching.pipeline import Matched, match, match_pairs
from matching.reasons import Reason
from matching.run import NO_DECISIONS, Run, Scores
from matching.sources import Source

__all__ = [
    "LINKS",
    "NO_DECISIONS",
    "Conflict",
    "Field",
    "Index",
    "Matched",
    "Model",
    "Outcome",
    "Reason",
    "Run",
    "Scores",
    "Settings",
    "Source",
    "match",
    "match_pairs",
]
