"""Results as files, and decisions back in from a file."""
