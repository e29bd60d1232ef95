# shellcheck shell=bash
# What a NAME_test.sh needs. It defines functions named test_*, and ends with `run_tests "$@"`.
# Each runs under `set -e` in an empty directory of its own. Arguments name the functions to run.

unset CDPATH # With it, cd prints where it went.
ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../../.." && pwd)
GPULAB=${GPULAB:-$ROOT/build/bin/gpulab}
export ROOT GPULAB
declare -ri SKIPPED=77

# An estimate takes a second or two, so only the tests of estimates ask for one.
export GPULAB_ESTIMATE=none

fail() {
    echo "$*" >&2
    exit 1
}

# Ends a test that cannot run on this machine.
skip() {
    echo "$*"
    exit $SKIPPED
}

needs_gpu() {
    [[ -e /dev/nvidiactl || -e /dev/dxg ]] || skip "needs a GPU"
}

needs_root() {
    ((EUID == 0)) || skip "needs root"
}

# Asks the kernel and not gpulab, so that a fault in gpulab's own probe cannot cause a skip.
has_landlock() {
    local -ri create_ruleset=444 get_version=1
    perl -e "exit(syscall($create_ruleset, 0, 0, $get_version) < 1)"
}

needs_landlock() {
    has_landlock || skip "needs a kernel with Landlock"
}

# For root. setpriv itself still has root's powers when it starts a program, hence `test`.
needs_public_directories() {
    local -ra nobody=(setpriv --reuid=65534 --regid=65534 --clear-groups)
    "${nobody[@]}" test -x "$(<"$(dirname "$GPULAB")/../settings/real-nvcc")" ||
        skip "nvcc is in a private directory"
    "${nobody[@]}" test -w "${TMPDIR:-/tmp}" || skip "TMPDIR is a private directory"
}

# Words to put before a command. become_ordinary_user fills them in.
declare -a as=()

# Under root, gives the test's directory to a user without privileges, for "${as[@]}" to run as.
become_ordinary_user() {
    ((EUID == 0)) || return 0
    # shellcheck disable=SC2034 # The tests use it.
    as=(setpriv --reuid=65534 --regid=65534 --clear-groups)
    chmod 755 "$TEST_DIRECTORY"
    chown -hR 65534:65534 .
    needs_public_directories
}

# copy_gpulab DIRECTORY: makes it a build directory that the test may change, whose checkout is its parent.
copy_gpulab() {
    local -r build=${GPULAB%/*}/..
    mkdir -p "$1"/{bin,lib}
    cp -R "$build"/{include,libexec,settings} "$1"
    cp "$GPULAB" "$1/bin"
    cp "$build"/lib/*.so "$1/lib"
    echo .. >"$1/settings/checkout"
}

# assert_exit_status STATUS COMMAND...: runs it, leaving its output in the files `out` and `err`.
assert_exit_status() {
    local -ri expected=$1
    local -i status=0
    shift
    "$@" >out 2>err || status=$?
    ((status == expected)) || fail "$* exited with $status, not $expected:"$'\n'"$(tail -n 40 out err)"
}

# assert_contains FILE TEXT
assert_contains() {
    grep -aqF -- "$2" "$1" || fail "$1 lacks '$2':"$'\n'"$(head -n 60 "$1")"
}

# assert_not_contains FILE TEXT
assert_not_contains() {
    [[ -e $1 ]] || fail "$1 is missing"
    ! grep -aF -- "$2" "$1" || fail "$1 holds '$2'"
}

# wait_until COMMAND...: retries it for two minutes. A failure shows the end of the file `screen`.
wait_until() {
    local -i tries
    for ((tries = 0; tries < 1200; tries++)); do
        "$@" && return
        sleep 0.1
    done
    fail "this never came true: $*"$'\n'"$(tail -n 30 screen)"
}

# assert_equal ACTUAL EXPECTED
assert_equal() {
    [[ $1 == "$2" ]] || fail "got '$1', expected '$2'"
}

# run_test NAME NUMBER. Its directory is named by the number, since a socket's path must be short.
run_test() {
    local -r name=$1 label="${0#*grader/tests/}: $1"
    mkdir "$TEST_DIRECTORY/$2"
    (
        set -eE
        trap 'echo "line $LINENO failed: $BASH_COMMAND" >&2' ERR
        cd "$TEST_DIRECTORY/$2"
        "$name"
    ) >"$TEST_DIRECTORY/log" 2>&1
    case $? in
    0) echo "ok $label" ;;
    "$SKIPPED") echo "skip $label: $(tail -n 1 "$TEST_DIRECTORY/log")" ;;
    *)
        echo "FAIL $label"
        sed 's/^/    /' "$TEST_DIRECTORY/log"
        TEST_STATUS=1
        ;;
    esac
}

run_tests() {
    local -a names=("$@")
    local number
    ((${#names[@]} > 0)) || mapfile -t names < <(compgen -A function test_)
    TEST_STATUS=0
    TEST_DIRECTORY=$(realpath "$(mktemp -d)")
    trap 'rm -rf "$TEST_DIRECTORY"' EXIT
    for number in "${!names[@]}"; do run_test "${names[number]}" "$number"; done
    return $TEST_STATUS
}
