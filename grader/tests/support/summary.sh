#!/usr/bin/env bash
# Shows the failures in test logs and counts the tests. It fails if any failed or none passed.
# If EXPECTED_SKIPS names a file with one reason a line, a skip for any other reason is a failure.
# usage: summary.sh LOG...
set -u

declare -i passed=0 failed=0 skipped=0
for log in "$@"; do
    if grep -aq '^FAIL ' "$log"; then grep -avE '^(ok|skip) ' "$log"; fi
    while read -r verdict description; do
        if [[ $verdict == skip && -n ${EXPECTED_SKIPS:-} ]] &&
            ! grep -qxF -- "${description##*: }" "$EXPECTED_SKIPS"; then
            echo "FAIL unexpected skip of $description"
            verdict=FAIL
        fi
        case $verdict in
        ok) passed+=1 ;;
        skip) skipped+=1 ;;
        FAIL) failed+=1 ;;
        esac
    done < <(grep -aE '^(ok|skip|FAIL) ' "$log")
done
echo "$passed passed, $failed failed, $skipped skipped"
((failed == 0 && passed > 0))
