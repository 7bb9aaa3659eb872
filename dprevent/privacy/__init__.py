"""Anonymization: one partition of the rows, the privacy models, and the three methods."""
