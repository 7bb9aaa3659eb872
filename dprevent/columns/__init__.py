"""How each column is read: kinds, markers, bands, dates and bins."""
