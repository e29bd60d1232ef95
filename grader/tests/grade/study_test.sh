#!/bin/bash
# `watch`, `hint` and `list`, and `grade` in a terminal. script(1) supplies the terminal.
# shellcheck source=grader/tests/grade/answers.sh
source "$(dirname "$0")/answers.sh"

# run_in_terminal COMMAND: starts it. What it shows goes to `screen`, and `press` types.
run_in_terminal() {
    mkfifo keys
    # A background job ignores Ctrl-C, unless job control is on.
    set -m
    TERM=xterm SHELL=/bin/bash env -u NO_COLOR script -qfec "$1" /dev/null <keys >screen &
    TERMINAL=$!
    set +m
    exec 7>keys
    trap 'kill $TERMINAL 2>/dev/null || true' EXIT
    SEEN=0
}

press_key() {
    printf '%s' "$1" >&7
}

is_shown() {
    local -r found=$(tail -c +$((SEEN + 1)) screen | grep -aboF -m 1 -- "$1" | head -n 1)
    [[ $found ]] && SEEN=$((SEEN + ${found%%:*} + 1))
}

# shows TEXT...: waits for each, after the one before.
wait_for_text() {
    local text
    for text; do wait_until is_shown "$text"; done
}

# Saves as vim does, by replacing the file.
save_answer() {
    cat >saved.tmp
    mv saved.tmp "labs/$LAB/$1"
}

test_task_name_without_its_lab_is_explained() {
    assert_exit_status 2 "$GPULAB" grade saxpy
    assert_contains err 'Its full name is 01-hello-kernel/saxpy'
    assert_exit_status 2 "$GPULAB" grade undefined-name
    assert_contains err 'The labs are: 01-hello-kernel'
}

test_watch_follows_a_student() {
    copy_course
    run_in_terminal "stty -g >before; '$GPULAB' watch --backend sim && stty -g >after"
    wait_for_text "task 1 of 4" "nothing was printed" "q: quit"
    sed 's/blockIdx.x/blockDim.x/' "solutions/$LAB/greet.cu" | save_answer greet.cu
    wait_for_text "the printed lines differ" "q: quit"
    press_key h
    wait_for_text "Hint 1 of 3" "q: quit"
    press_key h
    wait_for_text "Hint 2 of 3" "q: quit"
    cat "solutions/$LAB/greet.cu" >"labs/$LAB/greet.cu"
    wait_for_text passed "task 2 of 4" "Next: edit labs/$LAB/round-trip.cu"
    press_key l
    wait_for_text "1 of 4 tasks finished"
    press_key r
    wait_for_text "many-blocks: failed" "in a browser"
    assert_contains gpulab-report.html "$LAB/round-trip"
    press_key s
    wait_for_text "task 3 of 4" "q: quit"
    save_answer saxpy.cu <"solutions/$LAB/saxpy.cu"
    wait_for_text passed "task 2 of 4" "q: quit"
    press_key q
    wait $TERMINAL
    assert_equal "$(cat after)" "$(cat before)"
}

test_watch_ends_with_the_last_task() {
    copy_course
    run_in_terminal "'$GPULAB' watch 01/saxpy --backend sim"
    wait_for_text "q: quit"
    save_answer saxpy.cu <"solutions/$LAB/saxpy.cu"
    wait_for_text "Every task is finished."
    wait $TERMINAL
}

test_a_key_in_watch_opens_the_debugger() {
    copy_course
    sed 's/i < n/i <= n/' "solutions/$LAB/saxpy.cu" >"labs/$LAB/saxpy.cu"
    run_in_terminal "XDG_STATE_HOME='$PWD' '$GPULAB' watch 01/saxpy --backend sim"
    wait_for_text "Press d" "q: quit"
    press_key d
    wait_for_text "(gpulab) "
    press_key $'run\nprint i - n + 1000\nquit\n'
    wait_for_text "= 1000" "q: quit"
    press_key q
    wait $TERMINAL
}

# Every process that the test starts inherits MARK.
has_no_processes_left() {
    ! grep -qsF "MARK=$PWD" /proc/[0-9]*/environ && [[ -z $(ls temporary) ]]
}

test_a_terminal_gets_colour_and_progress_and_ctrl_c_leaves_nothing() {
    copy_course
    mkdir temporary
    write_answer "fclose(fopen(\"$PWD/running\", \"w\")); for (volatile int spin = 1; spin;) {}"
    cp work/saxpy.cu "labs/$LAB"
    run_in_terminal "trap : INT; '$GPULAB' grade 01/greet --backend sim --fresh; stty -g >before
        MARK='$PWD' TMPDIR='$PWD/temporary' '$GPULAB' watch 01/saxpy --backend sim; stty -g >after"
    wait_for_text compiling $'\e[1;31m'
    wait_until test -e running
    press_key $'\x03'
    wait $TERMINAL
    wait_until has_no_processes_left
    assert_equal "$(cat after)" "$(cat before)"
}

test_hints_come_in_stages_and_fit_the_failure() {
    copy_course
    cp "solutions/$LAB/greet.cu" "labs/$LAB"
    sed '/cudaFree/d' "solutions/$LAB/round-trip.cu" | save_answer round-trip.cu
    assert_exit_status 0 "$GPULAB" hint
    assert_contains out "$LAB/round-trip"
    assert_contains out "For this failure: Does a \`return\` come before a cudaFree?"
    assert_contains out "Hint 1 of 3"
    assert_not_contains out "Hint 2"
    local -i round
    for round in 2 3 3; do
        assert_exit_status 0 "$GPULAB" hint 01
        assert_contains out "Hint $round of 3"
    done
    assert_not_contains out "Ask again"
    assert_exit_status 0 "$GPULAB" hint 01/round-trip --stage 1
    assert_not_contains out "Hint 2"
}

test_list_shows_progress_on_files_as_they_stand() {
    copy_course
    cp "solutions/$LAB/greet.cu" "labs/$LAB"
    assert_exit_status 0 "$GPULAB" grade 01/greet --seed 5 --backend sim
    assert_exit_status 0 "$GPULAB" list
    assert_contains out "1 of 4 tasks finished, with 10 of 40 points."
    assert_contains out "> round-trip"
    echo "// $PWD" >>"labs/$LAB/greet.cu"
    assert_exit_status 0 "$GPULAB" list
    assert_contains out "> greet"
}

run_tests "$@"
