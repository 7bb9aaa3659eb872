"""Count every context: the sweep, and the bitmaps."""
