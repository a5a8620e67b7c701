"""The REST API. It parses, checks access and calls the other apps' services."""
