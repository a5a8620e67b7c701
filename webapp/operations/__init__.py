"""Running an installation: processes, health, metrics, backup and restore."""
