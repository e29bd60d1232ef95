#!/usr/bin/env bash
# make, in checkouts and shells that are not like the usual one.
# shellcheck source=grader/tests/support/testing.sh
. "$(dirname "$0")/../support/testing.sh"

NVCC=$(<"$(dirname "$GPULAB")/../settings/nvcc")
export NVCC BUILD=build

# Enough of a checkout for make to find the compilers.
copy_setup() {
    mkdir grader
    cp "$ROOT/Makefile" .
    cp -R "$ROOT/grader/setup" grader
}

test_files_from_the_future_are_set_up_once() {
    copy_setup
    touch -d tomorrow grader/setup/*.sh
    assert_exit_status 0 timeout 120 make build/editor/compile_flags.txt
}

test_a_checkout_by_git_for_windows_can_be_set_up() {
    git -C "$ROOT" rev-parse HEAD >/dev/null 2>&1 || skip "needs a git checkout"
    git -C "$ROOT" -c core.autocrlf=true checkout-index --all --prefix="$PWD/"
    assert_exit_status 0 make build/editor/compile_flags.txt
}

test_a_strict_umask_leaves_programs_for_a_confined_user_to_run() {
    copy_setup
    umask 077
    echo "int main(void) { return 0; }" >empty.c
    # shellcheck disable=SC2016 # make expands it.
    assert_exit_status 0 make --eval 'program: build/obj/empty.o; $(call link)' program
    assert_equal "$(stat -c %a program)" 711
}

test_make_grade_fails_only_if_grading_does() {
    copy_setup
    # shellcheck disable=SC2016 # The script expands it.
    printf '#!/bin/sh\nexit "$STATUS"\n' >fake-gpulab
    chmod +x fake-gpulab
    STATUS=1 assert_exit_status 0 make -o all grade GPULAB=./fake-gpulab
    STATUS=3 assert_exit_status 2 make -o all grade GPULAB=./fake-gpulab
}

run_tests "$@"
