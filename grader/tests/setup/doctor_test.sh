#!/usr/bin/env bash
# gpulab doctor, the help, and the cache's size.
# shellcheck source=grader/tests/support/testing.sh
. "$(dirname "$0")/../support/testing.sh"

test_a_sound_machine_passes() {
    assert_exit_status 0 "$GPULAB" doctor
    assert_contains out "ran a kernel"
    assert_not_contains out FAULT
}

test_confinement_is_tried_on_a_kernel() {
    needs_landlock
    assert_exit_status 0 "$GPULAB" doctor
    assert_contains out "ok    sim confined ran a kernel"
}

test_a_cache_that_cannot_be_written_is_named() {
    touch file
    GPULAB_CACHE=file/cache assert_exit_status 3 "$GPULAB" doctor
    assert_contains out "Set GPULAB_CACHE"
}

test_a_missing_compiler_is_named() {
    mkdir bin settings
    cp "$GPULAB" bin
    echo /gone/nvcc >settings/nvcc
    assert_exit_status 3 bin/gpulab doctor
    assert_contains out "/gone/nvcc does not run"
}

test_an_old_driver_is_explained() {
    cat >driver.c <<'END'
int cuInit(void) { return 0; }
int cuDriverGetVersion(int *release) { return *release = 11040, 0; }
int cuDeviceGetName(char *name) { return *name = 'T', 0; }
int cuDeviceGetUuid(void) { return 0; }
int cuDeviceGetAttribute(int *value) { return *value = 8, 0; }
END
    cc -shared -fPIC -o libcuda.so.1 driver.c
    LD_LIBRARY_PATH=$PWD assert_exit_status 0 "$GPULAB" doctor
    assert_contains out "runs CUDA up to 11.4"
    assert_contains out "update the driver"
}

test_every_command_has_help_with_examples_and_is_in_the_manual() {
    local command
    "$GPULAB" --manual >manual
    for command in $("$GPULAB" --help | awk '/^  [a-z]/ { print $1 }'); do
        assert_exit_status 0 "$GPULAB" "$command" --help
        assert_contains out "Examples:"
        assert_contains manual ".SS gpulab $command"
    done
    [[ -n $command ]]
}

test_the_cache_drops_what_was_used_longest_ago() {
    local -i days
    mkdir -p cache/entries
    for days in 1 2 3 4 5; do
        head -c 900K /dev/urandom >cache/entries/$days.o
        touch -d "$days days ago" cache/entries/$days.o
    done
    GPULAB_CACHE=cache GPULAB_CACHE_MIB=2 assert_exit_status 0 "$GPULAB" doctor
    assert_equal "$(cd cache/entries && echo ?.o)" "1.o 2.o"
}

run_tests "$@"
