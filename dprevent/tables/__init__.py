"""Sources and sinks: files and database tables, atomic writes, the change log."""
