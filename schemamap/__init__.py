"""Column mapping, after GRAM."""
