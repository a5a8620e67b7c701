"""Timings of a whole installation, which is started afresh in a temporary folder.

It runs on PostgreSQL and Redis under `.ci/services run`, and otherwise on the embedded default.
"""

import os

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()
