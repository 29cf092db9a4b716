#!/usr/bin/env bash
# Draws the pictures in docs/images again, with the built program.
set -euo pipefail
cd "$(dirname "$0")/.."

grep -v '^select' fixtures/school/multi-insert.hql |
  bin/hivelet explain --temp --dir fixtures/school --format svg >docs/images/plan.svg
bin/hivelet lineage --temp -d day=2024-03-05 --format svg -f fixtures/shop/etl/{schema,daily}.hql >docs/images/lineage.svg
