#!/usr/bin/env bash
# Sets up the Gradescope package in a clean root, as that service does, and grades three submissions.
# It needs root, a network, jq, unzip and GNU time, so it is no part of `make test`.
# usage: debootstrap --variant=minbase bookworm ROOT && gradescope_root.sh ROOT LAB_DIRECTORY_NAME
set -euo pipefail

checkout=$(CDPATH='' cd "$(dirname "$0")/../../.." && pwd)
root=$(realpath "$1")
declare -r lab=$2 home=$root/autograder gpulab=${GPULAB:-$checkout/build/bin/gpulab}
[[ $root != / && -x $root/bin/bash ]]

# The mounts belong to a namespace of their own, and vanish with the command.
inside() {
    # shellcheck disable=SC2016
    command time -f "$1: %e s wall, %U s user, %S s system, %M KiB in the largest process" \
        unshare --mount bash -c 'mount -t proc proc "$0/proc" && mount --rbind /dev "$0/dev" &&
            exec chroot "$0" env -i HOME=/root PATH=/usr/sbin:/usr/bin "$@"' \
        "$root" ${PIP_CERT:+PIP_CERT=/host.crt SSL_CERT_FILE=/host.crt} "${@:2}"
}

# grade LABEL CONDITION: runs the autograder, checks its results with jq, and empties the submission.
grade() {
    rm -rf "$home/results"
    inside "$1" /autograder/run_autograder >/dev/null
    jq -e "(.tests | length) > 0 and .extra_data.points_ungraded == 0 and $2" \
        "$home/results/results.json" >/dev/null
    jq -r .output "$home/results/results.json"
    rm -f "$home"/submission/*
}

rm -rf "$home"
mkdir -p "$home"/{source,submission}
[[ -z ${PIP_CERT:-} ]] || cp "$PIP_CERT" "$root/host.crt"
"$gpulab" package gradescope "$lab" --out "$home/autograder.zip"
unzip -q "$home/autograder.zip" -d "$home/source"
cp "$home/source/run_autograder" "$home"
inside setup.sh bash /autograder/source/setup.sh >/dev/null

grade empty '.score == 0'
for file in "$checkout/solutions/$lab"/*.*; do echo 'not CUDA' >"$home/submission/${file##*/}"; done
grade 'not compiling' '.score == 0'
cp "$checkout/solutions/$lab"/*.* "$home/submission"
grade solutions '.score == ([.tests[].max_score] | add)'
