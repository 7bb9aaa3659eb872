"""Conditions, settings, measures, terms and results: frozen data with no I/O."""
