# Run `dbt build` in this folder, with dbt-duckdb and dprevent installed.
#
# tests/no_discrimination.sql is written by dprevent. After changing terms.toml, write it again:
#   dprevent audit ../loans.csv --config terms.toml --sql tests/no_discrimination.sql --sql-table "{{ ref('loans_clean') }}"
name: lending
profile: lending
flags:
  send_anonymous_usage_stats: false
models:
  +materialized: table
