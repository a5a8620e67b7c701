"""The pretrained models that mapping uses."""

import os

HEADER_ENCODER = "sentence-transformers/all-MiniLM-L12-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def language_model() -> str:
    """Any size of FLAN-T5, by name or folder."""
    return os.environ.get("MATCHDESK_MAPPER_MODEL") or "google/flan-t5-base"


def model_names(chooser: str) -> tuple[str, ...]:
    return HEADER_ENCODER, MULTILINGUAL_ENCODER, chooser
