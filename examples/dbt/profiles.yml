lending:
  target: dev
  outputs:
    dev:
      type: duckdb
      path: lending.duckdb
