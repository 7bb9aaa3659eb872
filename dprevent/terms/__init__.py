"""What is audited: the decision, the groups, the items and any background."""
