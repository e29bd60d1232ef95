#!/usr/bin/env bash
# Which compilers set-up chooses. Scripts stand for the compilers, the driver and the downloads.
# shellcheck source=grader/tests/support/testing.sh
. "$(dirname "$0")/../support/testing.sh"

write_script() {
    mkdir -p "${1%/*}"
    printf '#!/bin/bash\n%s\n' "$2" >"$1"
    chmod 755 "$1"
}

# write_gcc PATH MAJOR: a compiler that knows C23 from version 13, and its final name from 14.
write_gcc() {
    write_script "$1" "case \$* in
        -dumpversion) echo $2 ;;
        -std=gnu23*) (($2 >= 14)) ;;
        -std=gnu2x*) (($2 >= 13)) ;;
        esac"
}

# write_nvcc PATH VERSION MAX_GCC_MAJOR [DEFAULT_HOST_COMPILER]
write_nvcc() {
    write_script "$1" "case \$* in
        --version) echo 'Cuda compilation tools, release ${2%.*}, V$2' ;;
        --dryrun*) echo '#\$ ${4:-gcc} -D__CUDA_ARCH__=750 -E' ;;
        *-M*) echo ' $PWD/cuda_runtime.h' ;;
        *) ((\$(\"\$2\" -dumpversion) <= $3)) || { echo 'error: unsupported GNU version'; exit 1; } ;;
        esac"
}

# create_machine GCC_MAJOR: leaves on PATH only that GCC, and the tools that set-up runs.
create_machine() {
    local tool
    mkdir bin
    for tool in bash awk cat chmod cp cut dirname grep head ln ls mkdir mktemp mv realpath rm sed sort \
        stat tail timeout tr uname wc xargs echo addr2line; do
        ln -s "$(type -P "$tool")" bin
    done
    for tool in cc gcc g++; do write_gcc "bin/$tool" "$1"; done
    write_script bin/pkg-config :
    write_nvcc wheels/nvidia/cu13/bin/nvcc 13.5.79 16
    write_nvcc conda/cuda-version/bin/nvcc 12.9.86 14
    write_gcc "conda/gxx/bin/$(uname -m)-conda-linux-gnu-g++" 14
    write_gcc "conda/gcc/bin/$(uname -m)-conda-linux-gnu-gcc" 16
    # shellcheck disable=SC2016 # The script expands them.
    write_script bin/python3 '[[ $* != *--version ]] || exit 0
        [[ ! -e offline ]] || exit 1
        echo "$*" >>downloads
        if [[ $1 == - ]]; then cp -R "conda/${3%%[=_]*}" "$2"; exit; fi
        while [[ $1 != --target ]]; do shift; done
        mkdir -p "$2" && cp -R wheels/nvidia "$2"'
    export PATH=$PWD/bin CUDA_HOME=$PWD/none
    unset CC CXX NVCC NVCC_CCBIN
}

configure() {
    assert_exit_status "$1" bash "$ROOT/grader/setup/configure.sh" build
}

assert_setting() {
    assert_equal "$(<"build/settings/$1")" "$PWD/$2"
}

test_the_default_host_compiler_of_nvcc_comes_first() {
    create_machine 16
    write_gcc system/g++ 12
    write_gcc bin/g++-14 14
    write_nvcc bin/nvcc 13.0.88 15 "\"$PWD/system\"/g++"
    configure 0
    assert_setting cxx system/g++
    assert_contains out "Using nvcc 13.0.88"
    [[ ! -e downloads ]]
}

test_the_newest_accepted_host_compiler_is_found() {
    create_machine 16
    write_gcc bin/g++-9 9
    write_gcc bin/g++-14 14
    write_nvcc bin/nvcc 13.0.88 15
    configure 0
    assert_setting cxx bin/g++-14
}

test_nvcc_is_downloaded_once_if_no_installed_pair_works() {
    create_machine 16
    write_nvcc bin/nvcc 13.0.88 15
    configure 0
    assert_setting nvcc build/cuda/nvidia/cu13/bin/nvcc
    assert_contains err "unsupported GNU version"
    rm downloads
    configure 0
    [[ ! -e downloads ]]
}

test_an_older_driver_gets_cuda_12() {
    create_machine 16
    write_script bin/nvidia-smi "echo 550.54.15"
    write_nvcc bin/nvcc 13.5.79 16
    configure 0
    assert_setting nvcc build/cuda/cu12/bin/nvcc
    assert_contains build/settings/cxx build/cuda/host/
    rm -r build
    : >offline
    configure 0
    assert_setting nvcc bin/nvcc
    assert_contains err "only the simulator"
}

test_explicit_choices_are_never_replaced() {
    create_machine 16
    write_gcc bin/g++-14 14
    write_nvcc bin/nvcc 13.0.88 15
    NVCC_CCBIN=g++ configure 0
    assert_setting cxx bin/g++
    NVCC=nvcc configure 0
    assert_setting nvcc bin/nvcc
    NVCC=nvcc NVCC_CCBIN=g++ configure 1
    assert_equal "$(wc -l <err)" 1
    assert_contains err "set NVCC_CCBIN"
    NVCC_CCBIN=g++-99 configure 1
    assert_contains err "NVCC_CCBIN=g++-99"
    write_gcc bin/gcc-12 12
    CC=gcc-12 configure 1
    assert_contains err "GCC 13 or later"
}

test_a_c23_compiler_is_found_or_downloaded() {
    create_machine 11
    write_nvcc bin/nvcc 13.0.88 15
    configure 0
    assert_setting cc build/gcc/bin/gcc
    assert_setting cxx bin/g++
    write_gcc bin/gcc-13 13
    configure 0
    assert_contains build/settings/found.mk "FOUND_CC := gcc-13"
    assert_contains build/settings/found.mk "C23_FLAG := -std=gnu2x"
}

test_a_failed_download_names_the_fix() {
    create_machine 16
    : >offline
    configure 1
    assert_contains err "install a CUDA toolkit"
}

run_tests "$@"
