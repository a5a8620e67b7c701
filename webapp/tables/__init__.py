"""A project's tables: uploads, records and their versions."""
