"""The audit as one SQL query that needs no dprevent."""
