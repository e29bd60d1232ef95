#!/usr/bin/env bash
# Confined grading where the compilers on PATH only stand for the real ones, which lie elsewhere.
# shellcheck source=grader/tests/support/testing.sh
. "$(dirname "$0")/../support/testing.sh"

umask 022
declare -r BUILT=${GPULAB%/*}/..
REAL_NVCC=$(<"$BUILT/settings/real-nvcc")
REAL_CXX=$(<"$BUILT/settings/real-cxx")
# If this is a wrapper, the real compiler may need the options that it adds.
HOST_CXX=$(<"$BUILT/settings/cxx")

# wrap NAME PROGRAM: puts a script on PATH that runs the program.
wrap() {
    mkdir -p wrappers
    printf '#!/bin/sh\nexec "%s" "$@"\n' "$2" >"wrappers/$1"
    chmod 755 "wrappers/$1"
}

# make_breakable NAME WORD TOOL: while the file `broken` exists, a call with WORD fails as TOOL would.
make_breakable() {
    local -r fault="[ ! -e '$PWD/broken' ] || { echo '$3: error: a new fault'; exit 1; }"
    sed -i "1a case \"\$*\" in *$2*) $fault ;; esac" "wrappers/$1"
}

# Sets a copy of gpulab up with the wrappers, as make would, and grades a right answer with it.
expect_right_answer_to_pass() {
    chmod 755 "$TEST_DIRECTORY" .
    copy_gpulab build
    mkdir labs
    cp -R "$ROOT"/labs/{01-*,*.h,lab.mk} labs
    cp "$ROOT"/solutions/01-*/greet.cu labs/01-*
    unset GPULAB_CACHE GPULAB_ROOT NVCC NVCC_CCBIN
    [[ ! -e wrappers/g++ ]] || export NVCC_CCBIN=g++
    PATH=$PWD/wrappers:$PATH
    assert_exit_status 0 bash "$ROOT/grader/setup/configure.sh" build
    assert_equal "$(<build/settings/real-nvcc)" "$REAL_NVCC"
    assert_exit_status 0 build/bin/gpulab grade 01/greet --confined --backend sim
    assert_contains out "10 of 10"
}

test_nvcc_is_a_script() {
    wrap nvcc "$REAL_NVCC"
    wrap g++ "$HOST_CXX"
    expect_right_answer_to_pass
    assert_equal "$(<build/settings/nvcc)" "$PWD/wrappers/nvcc"
}

test_a_compiler_that_breaks_later_costs_no_points() {
    wrap nvcc "$REAL_NVCC"
    make_breakable nvcc .cu cc1plus
    expect_right_answer_to_pass
    echo mistake >>labs/01-hello-kernel/greet.cu
    assert_exit_status 1 build/bin/gpulab grade 01/greet --backend sim
    sed -i 's|^mistake|// mended|' labs/01-hello-kernel/greet.cu
    touch broken
    assert_exit_status 3 build/bin/gpulab grade 01/greet --backend sim
    assert_contains out "cannot compile even"
    rm broken
    assert_exit_status 0 build/bin/gpulab grade 01/greet --backend sim
}

test_a_linker_that_breaks_later_costs_no_points() {
    wrap nvcc "$REAL_NVCC"
    wrap g++ "$HOST_CXX"
    make_breakable g++ -shared collect2
    expect_right_answer_to_pass
    echo '__device__ int edited;' >>labs/01-hello-kernel/greet.cu
    touch broken
    assert_exit_status 3 build/bin/gpulab grade 01/greet --backend sim
    assert_contains out "a new fault"
}

test_the_host_compiler_is_a_script() {
    [[ $REAL_CXX == /usr/bin/*g++* ]] || skip "needs the system's g++"
    mkdir -p gcc/bin
    cp "$REAL_CXX" gcc/bin/g++
    ln -s /usr/{include,lib,lib64,libexec} gcc
    wrap nvcc "$REAL_NVCC"
    wrap g++ "$PWD/gcc/bin/g++"
    expect_right_answer_to_pass
}

test_the_compilers_are_links_to_ccache() {
    command -v ccache >/dev/null || skip "needs ccache"
    mkdir wrappers compilers
    ln -s "$HOST_CXX" compilers/g++
    ln -s "$(command -v ccache)" wrappers/nvcc
    ln -s "$(command -v ccache)" wrappers/g++
    export CCACHE_DIR=$PWD/ccache
    PATH=$PWD/compilers:${REAL_NVCC%/*}:$PATH
    expect_right_answer_to_pass
}

run_tests "$@"
