#!/bin/sh
# Audit the table `loans` in $WAREHOUSE (a DuckDB file or a postgresql:// URL), and clean it if need be.
# Any exit but 0 should page someone.
terms="$(dirname "$0")/terms.toml"

dprevent audit loans --database "$WAREHOUSE" --config "$terms"
case $? in
  0) echo "Nothing to do."; exit 0 ;;
  1) ;;
  3) echo "The audit is inconclusive, so its terms need another look."; exit 3 ;;
  *) exit 2 ;;
esac

# The change log goes into a table beside it, in the same transaction.
dprevent clean loans --database "$WAREHOUSE" --config "$terms" --in-place --max-changes 45% || exit
echo "Cleaned."
