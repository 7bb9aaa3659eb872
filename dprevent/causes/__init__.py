"""One model of the decisions, and what it says: causes, and what a gap runs through."""
