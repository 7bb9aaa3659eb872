#!/usr/bin/env bash
# Publish three levels, and hand each to one recipient. It writes into the current folder.
set -euo pipefail
dprevent publish "$(dirname "$0")/policy.toml" --store store --report releases.html

for level in staff research public; do
  key=$(dprevent keygen -o "$level.key")                                          # the recipient
  dprevent agent add "$level-team" --level "$level" --public-key "$key" --store store >"$level.token"
  dprevent release loans --agent "$level-team" --store store -o "$level.age"
  dprevent open "$level.age" --identity "$level.key" -o "$level.csv"              # the recipient
done

dprevent audit public.csv --adverse loan=refused --protected sex=F
dprevent decrypt staff.csv --column application_id --store store -o staff_with_ids.csv
dprevent agent revoke public-team --store store
dprevent ledger --store store
