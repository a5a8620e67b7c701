"""Log lines as JSON, with no cell values in them."""

import json
import logging
import traceback
from datetime import UTC, datetime

from django.conf import settings


class JsonFormatter(logging.Formatter):
    """One object per line. Pass more fields as `extra={"fields": {...}}`."""

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "message": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info and (error := record.exc_info[1]):
            line["error"] = type(error).__name__
            line["stack"] = [
                f"{frame.filename}:{frame.lineno} {frame.name}"
                for frame in traceback.extract_tb(error.__traceback__)
            ]
            # An exception's text often quotes the value that it choked on.
            if settings.LOG_ERROR_TEXT:
                line["detail"] = str(error)
        return json.dumps(line, default=str)
