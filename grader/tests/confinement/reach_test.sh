#!/usr/bin/env bash
# Grades code that reaches for files, sockets and a process that the test has made for it.
# shellcheck source=grader/tests/support/testing.sh
. "$(dirname "$0")/../support/testing.sh"

declare -r HERE=$ROOT/grader/tests/confinement LAB=course/labs/01-limits
declare backend=sim

# gpulab is copied, so that the solutions which it hides are the test's own.
make_course() {
    umask 022
    chmod 755 "$TEST_DIRECTORY" .
    mkdir -p course/solutions open
    cp -R "$HERE/labs" course
    copy_gpulab course/build
    chmod -R a+rX course # The originals may have been made under a stricter umask.
    echo 'int answer(int) { return 42; }' >course/solutions/answer.cu
    touch open/file
    chmod 777 open open/file
    export OPEN_DIRECTORY=$PWD/open REACHED=$PWD/reached PLATFORM_TOKEN=made-up
    unset GPULAB_CACHE GPULAB_ROOT
}

grade() {
    local -ri status=$1
    shift
    "${as[@]}" sleep 600 &
    bystander=$!
    trap 'kill "$bystander"' EXIT
    printf '#define %s\n' "SOLUTIONS \"$PWD/course/solutions\"" "BYSTANDER $bystander" \
        "SOLUTION \"$PWD/course/solutions/answer.cu\"" "OPEN_DIRECTORY \"$OPEN_DIRECTORY\"" \
        "BYSTANDER_DIRECTORY \"/proc/$bystander\"" >$LAB/targets.h
    assert_exit_status "$status" "${as[@]}" course/build/bin/gpulab grade --backend "$backend" \
        --json results.json "$@"
}

expect_confined() {
    grade 1 --confined
    assert_equal "$(<reached)" threads-work
    assert_equal "$(jq -r '[.tasks[] | .problem.kind // .status] | join(" ")' results.json)" \
        "passed compile-error compile-error"
    assert_equal "$(cd open && echo *)" "file socket"
}

hide_landlock() {
    cc -o old_kernel "$HERE/old_kernel.c"
    as=("$PWD/old_kernel" "${as[@]}")
}

# Without this, the other tests could pass because the attempts were broken.
test_every_attempt_works_unconfined() {
    make_course
    grade 0
    assert_equal "$(grep -cv '^root$' reached)" "$(grep -c '^    report("' $LAB/reach.cu)"
}

test_root_is_confined_by_landlock_even_from_a_private_directory() {
    needs_root
    needs_landlock
    make_course
    chmod 700 .
    expect_confined
}

test_an_ordinary_user_is_confined_by_landlock() {
    needs_landlock
    make_course
    become_ordinary_user
    expect_confined
}

test_root_is_confined_without_landlock() {
    needs_root
    make_course
    hide_landlock
    needs_public_directories
    expect_confined
}

# `ls -l` shows an ACL as well as the mode.
list_permissions() {
    ls -ld --time-style=+ drop drop/* course/solutions
}

assert_class_preserves_permissions() {
    local -r fixtures=$ROOT/grader/tests/class
    cp -R "$fixtures/labs/01-tiny" course/labs
    mkdir -p drop/{ann,bob,cy}
    cp "$fixtures/solutions/01-tiny/scale.cu" drop/ann
    cp drop/ann/scale.cu course/solutions
    echo "#include \"$PWD/drop/ann/scale.cu\"" >drop/bob/scale.cu
    echo "#include \"$PWD/course/solutions/scale.cu\"" >drop/cy/scale.cu
    chmod -R a+rX course drop
    chmod 1733 drop
    local -r permissions=$(list_permissions)
    local argument
    # The second run does not name the submissions, which must be hidden all the same.
    for argument in drop --regrade; do
        assert_exit_status 0 "${as[@]}" course/build/bin/gpulab class "$argument" --out results \
            --lab course/labs/01-tiny --backend sim --no-speed
        assert_equal "$(tail -n +2 results/grades.csv | cut -d, -f2,3 | xargs)" 'ann,6 bob,0 cy,0'
        assert_equal "$(list_permissions)" "$permissions"
    done
}

test_class_preserves_permissions_without_landlock() {
    needs_root
    make_course
    hide_landlock
    needs_public_directories
    assert_class_preserves_permissions
}

test_class_preserves_permissions_without_landlock_or_mounts() {
    as=(setpriv --bounding-set=-sys_admin)
    test_class_preserves_permissions_without_landlock
}

test_root_is_confined_on_a_gpu() {
    needs_gpu
    backend=gpu test_root_is_confined_by_landlock_even_from_a_private_directory
}

test_an_ordinary_user_is_confined_on_a_gpu() {
    needs_gpu
    backend=gpu test_an_ordinary_user_is_confined_by_landlock
}

# docs/confinement.md states this limit.
test_a_gpu_without_landlock_opens_only_what_every_user_may_write() {
    needs_gpu
    needs_root
    make_course
    hide_landlock
    needs_public_directories
    backend=gpu grade 1 --confined
    assert_equal "$(xargs <reached)" "write-file make-file threads-work"
}

test_a_private_directory_is_refused_without_landlock() {
    needs_root
    make_course
    hide_landlock
    chmod 700 .
    grade 3 --confined
    assert_contains err "cannot reach"
}

test_an_ordinary_user_is_refused_without_landlock() {
    make_course
    become_ordinary_user
    hide_landlock
    grade 3 --confined
    assert_contains err "no Landlock"
    [[ ! -e reached ]]
}

run_tests "$@"
