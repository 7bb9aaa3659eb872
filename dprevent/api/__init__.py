"""One call per command. Each owns its connection, its outputs and the final check."""
