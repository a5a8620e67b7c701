"""The small files that the mapper reads beside tables."""

import json
from pathlib import Path
from typing import Any

from core.errors import InputError

DATA = Path(__file__).parent / "data"
MAX_JSON_BYTES = 50_000_000


def read_json(path: Path) -> Any:
    try:
        if path.stat().st_size > MAX_JSON_BYTES:
            raise InputError(f"{path.name} is larger than {MAX_JSON_BYTES // 10**6} MB.")
        document = json.loads(path.read_bytes())
        json.dumps(document, ensure_ascii=False).encode()  # no database or tokenizer takes "\ud800"
        return document
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error
    except RecursionError as error:
        raise InputError(f"{path.name} is nested too deeply.") from error
    except ValueError as error:
        raise InputError(f"{path.name} is not valid JSON: {error}.") from error
