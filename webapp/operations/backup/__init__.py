"""One zip file with a whole installation in it, in a form that either database can load.

manifest.json         the format, the migrations applied, the audit head, and what follows
tables/MODEL.jsonl    each line is a list of rows
files/NAME            what is in storage
"""

FORMAT = 1
MANIFEST = "manifest.json"
