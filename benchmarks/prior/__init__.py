"""Rebuilds the prior that scores pairs before there are any answers."""
