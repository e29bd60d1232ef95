#!/usr/bin/env bash
# Prints the SHA-256 of each skeleton: a source in a lab's directory that has a solution.
set -euo pipefail
export LC_ALL=C
cd "$(dirname "$0")/../../../labs"
for source in */*.cu */*.c; do
    [[ ! -e ../solutions/$source ]] || sha256sum "$source"
done
