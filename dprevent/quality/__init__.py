"""Compare a table with a later version of it."""
