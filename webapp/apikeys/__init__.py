"""Keys for the API: hashed, bound to a user, scoped, expiring and revocable."""
