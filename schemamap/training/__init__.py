"""Scripts that rebuild the shipped classifier head and weights."""
