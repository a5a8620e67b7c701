"""How people spell their answers in a file."""

MATCH = ["1", "1.0", "true", "yes", "y", "match"]
APART = ["0", "0.0", "false", "no", "n", "not-match", "not a match", "non-match"]
UNSURE = ["unsure", "?"]
