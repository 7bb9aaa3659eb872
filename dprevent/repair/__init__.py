"""From findings to changed cells."""
