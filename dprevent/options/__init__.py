"""Each option once: its name, parser, default and help; and config files."""
