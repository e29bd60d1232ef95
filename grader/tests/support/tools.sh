#!/usr/bin/env bash
# Installs the programs that the tests use and gpulab itself does not.
# usage: tools.sh [PROGRAM=PACKAGE...], which names more of them.
set -uo pipefail
# shellcheck source=grader/setup/packages.sh
. "$(dirname "$0")/../../setup/packages.sh"

declare -a missing=()
for tool in jq=jq curl=curl zip=zip unzip=unzip script=bsdutils "$@"; do
    has "${tool%=*}" || missing+=("${tool#*=}")
done
((${#missing[@]} > 0)) || exit 0
echo "The tests need these packages, and will install them with apt: ${missing[*]}" >&2
apt_install "${missing[@]}" && exit 0
echo "They could not be installed. Install them yourself, and try again." >&2
exit 1
