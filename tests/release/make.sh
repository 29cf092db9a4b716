#!/usr/bin/env bash
# Writes the fixtures `warehouse` and `program.txt` again. The argument is a built checkout of commit b599a6a.
set -euo pipefail
release=$(realpath "$1")
cd "$(dirname "$0")"
rm -rf warehouse
"$release/bin/hivelet" --silent -f make.hql

copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
cp -r . "$copy"
mkdir "$copy/node_modules"
ln -s "$release" "$copy/node_modules/hivelet"
(
  cd "$copy"
  "$release/node_modules/.bin/esbuild" program.mts plugin.mts --outdir=. --out-extension:.js=.mjs --log-level=warning
  node program.mjs | sed "s|$copy|.|g"
) >program.txt
