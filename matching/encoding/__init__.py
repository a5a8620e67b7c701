"""From users' tables to comparable records: aligned fields, normalised values, tokens."""
