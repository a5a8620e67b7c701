"""Corrects the prior from a steward's answers."""
