"""Stage 1: each record's nearest neighbours, with no rules to write."""
