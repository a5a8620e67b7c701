"""A project to try things on, made from generated data."""
