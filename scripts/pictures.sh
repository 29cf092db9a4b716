#!/usr/bin/env bash
# Draws the pictures in docs/images again, with the built program.
set -euo pipefail
cd "$(dirname "$0")/.."

hivelet=$PWD/bin/hivelet
images=$PWD/docs/images

cd fixtures/school
grep -v '^select' multi-insert.hql | "$hivelet" explain --temp --dir . --format svg >"$images/plan.svg"

cd ../shop/etl
"$hivelet" lineage --temp -d day=2024-03-05 --format svg -f schema.hql daily.hql >"$images/lineage.svg"
