import sys
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from core.pretrained import fetch
from matching.encoding import meaning
from matching.softtoken.options import Options
from matching.softtoken.paraphrase import TRANSLATOR
from schemamap.models import language_model, model_names
from webapp.cli.downloads import download_models
from webapp.warming import warm_mapper, warm_matcher


class Command(BaseCommand):
    help = "Download the pretrained models. After that, Matchdesk works with no network."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("extra", metavar="MODEL", nargs="*", help="further models, by name")

    def handle(self, *args: Any, extra: list[str], **options: Any) -> None:
        for_matching = Options.for_this_machine().model, TRANSLATOR, meaning.MODEL
        for name in dict.fromkeys([*model_names(language_model()), *for_matching, *extra]):
            download_models([name])
            print(f"{name}\t{fetch(name)}")
        print("Preparing the mapper and the matcher.", file=sys.stderr)
        warm_mapper()  # which keeps the shipped examples' vectors beside the models
        warm_matcher()
