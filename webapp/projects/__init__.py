"""Projects, their members and the role checks."""
