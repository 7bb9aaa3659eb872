"""The audit as one SQL query that needs no dprevent."""

QUERY_HEADING = "-- An audit exported by dprevent. Each row that it returns is a finding.\n"
