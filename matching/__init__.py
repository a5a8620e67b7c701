"""Entity matching."""
