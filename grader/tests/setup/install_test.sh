#!/usr/bin/env bash
# Installs gpulab as its users do, deletes the sources, and works with what is left.
# shellcheck source=grader/tests/support/testing.sh
. "$(dirname "$0")/../support/testing.sh"

declare -r PREFIX_NAME="my tools" SOURCES="the sources"

# Builds without optimising, which is several times quicker.
install_and_delete_sources() {
    local -r nvcc=$(<"$(dirname "$GPULAB")/../settings/nvcc")
    mkdir home
    export HOME=$PWD/home PATH=$PWD/$PREFIX_NAME/bin:$PATH
    unset GPULAB_CACHE GPULAB_ROOT XDG_CACHE_HOME
    become_ordinary_user
    assert_exit_status 0 "${as[@]}" make -C "$SOURCES" install PREFIX="$PWD/$PREFIX_NAME" BUILD=build \
        CFLAGS=-O0 NVCC="$nvcc"
    rm -rf "$SOURCES"
}

test_the_archive_installs_and_works_read_only() {
    assert_exit_status 0 make -C "$ROOT" dist BUILD="$PWD/dist"
    tar -xzf dist/gpulab-*.tar.gz
    mv gpulab-* "$SOURCES"
    install_and_delete_sources
    chmod -R a-w "$PREFIX_NAME"
    trap 'chmod -R u+w "$TEST_DIRECTORY"' EXIT

    assert_exit_status 2 "${as[@]}" gpulab grade
    assert_contains err "gpulab init"
    assert_exit_status 0 "${as[@]}" gpulab init "my work"
    assert_exit_status 1 "${as[@]}" env -C "my work" gpulab grade 01/greet
    assert_contains out "Next: edit labs/01-hello-kernel/greet.cu"

    cp "$ROOT/solutions/01-hello-kernel/greet.cu" "my work/labs/01-hello-kernel"
    "${as[@]}" make -C "my work" LAB=01/greet >first &
    assert_exit_status 0 "${as[@]}" make -C "my work/labs/01-hello-kernel" TASK=greet
    wait $!
    assert_contains first "10 of 10"
    assert_contains out "10 of 10"
    assert_exit_status 0 "${as[@]}" env -C "my work" gpulab grade 01/greet --from solutions
    [[ -d home/.cache/gpulab ]]
    assert_exit_status 0 "${as[@]}" env HOME=/nonexistent gpulab doctor
}

test_a_clone_installs_and_uninstalls() {
    git -C "$ROOT" rev-parse HEAD >/dev/null 2>&1 || skip "needs a git checkout"
    git clone --quiet --depth 1 "file://$ROOT" "$SOURCES"
    install_and_delete_sources
    assert_exit_status 0 "${as[@]}" gpulab init work
    assert_exit_status 0 "${as[@]}" env -C work gpulab grade 01/greet --from solutions
    assert_contains "$PREFIX_NAME/share/man/man1/gpulab.1" ".SS gpulab grade"

    assert_exit_status 0 make -C "$ROOT" uninstall PREFIX="$PWD/$PREFIX_NAME"
    assert_equal "$(find "$PREFIX_NAME" ! -type d)" ""
    [[ -f work/labs/01-hello-kernel/greet.cu ]]
}

test_a_directory_that_is_not_an_installation_is_left_alone() {
    mkdir -p prefix/lib/gpulab
    touch prefix/lib/gpulab/mine.cu
    assert_exit_status 2 make -C "$ROOT" uninstall PREFIX="$PWD/prefix"
    [[ -e prefix/lib/gpulab/mine.cu ]]
}

test_the_archive_can_leave_the_solutions_out() {
    assert_exit_status 0 env -u HOME make -C "$ROOT" dist BUILD="$PWD" SOLUTIONS=no
    tar -tzf gpulab-*.tar.gz | cut -d/ -f2 >names
    assert_contains names labs
    assert_not_contains names solutions
    assert_not_contains names build
}

run_tests "$@"
