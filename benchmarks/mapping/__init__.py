"""The figures of docs/mapping.md."""
