"""The impact table: each group's selection rate against another's, and the four-fifths rule."""
