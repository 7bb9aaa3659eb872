"""From a source to findings: items, profiles, the sweep and the rules."""
