import json
from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

import schemamap
from core.tables.arguments import add_read_arguments, read_aloud, read_options
from schemamap.descriptions import read_descriptions
from schemamap.models import model_names
from webapp.cli.downloads import download_models


class Command(BaseCommand):
    help = "Map each table's columns onto a schema or another table. Prints a JSON line per file."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", metavar="FILE", type=Path, nargs="+")
        target = parser.add_mutually_exclusive_group()
        target.add_argument("--schema", type=Path, help="default: the built-in object types")
        target.add_argument("--onto", metavar="TABLE", type=Path, help="map onto its columns")
        add = parser.add_argument
        add("--descriptions", metavar="FILE", type=Path, help="a table: side, column, description")
        add("--examples", metavar="FILE", type=Path, help="an exported example store")
        add("--headers-only", action="store_true", help="show no values to the models")
        add("--key-rule", metavar="PATTERN", action="append", help="such as '*_id' or '!parent*'")
        add("--model", help="a FLAN-T5 model's name or folder")
        add_read_arguments(parser)
        add_read_arguments(parser, "onto")

    def handle(self, *args: Any, files: list[Path], **options: Any) -> None:
        choices = _choices(options)
        frames = [read_aloud(file, read_options(options)) for file in files]
        download_models(model_names(choices["settings"].model))
        for file, frame in zip(files, frames, strict=True):
            mapping = schemamap.map_columns(frame, **choices)
            columns = [
                {
                    "name": column.name,
                    "target": column.target,
                    "confidence": column.confidence,
                    "candidates": list(column.candidates),
                }
                for column in mapping.columns
            ]
            print(json.dumps({"file": str(file), "keys": mapping.keys, "columns": columns}))


def _choices(options: dict[str, Any]) -> dict[str, Any]:
    notes = read_descriptions(options["descriptions"]) if options["descriptions"] else ({}, {})
    settings, onto = schemamap.Settings(), options["onto"]
    return {
        "schema": schemamap.read_schema(options["schema"]) if options["schema"] else None,
        "onto": read_aloud(onto, read_options(options, "onto")) if onto else None,
        "descriptions": notes[0],
        "onto_descriptions": notes[1],
        "examples": schemamap.read_examples(options["examples"]) if options["examples"] else (),
        "headers_only": options["headers_only"],
        "key_rules": options["key_rule"] or (),
        "settings": replace(settings, model=options["model"] or settings.model),
    }
