"""The impact table of groups that are known only by probability."""
