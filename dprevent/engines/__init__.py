"""Render, transpile and run the templates in `sql/`."""
