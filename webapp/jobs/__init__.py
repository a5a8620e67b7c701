"""Background work. A Job row is the truth; a broker message only wakes a worker."""
