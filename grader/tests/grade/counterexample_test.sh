#!/bin/bash
# A wrong answer is reported on its smallest failing case, with its values and their provenance.
# shellcheck disable=SC2016 # The backquotes and dollar signs are for grep and jq.
# shellcheck source=grader/tests/grade/answers.sh
source "$(dirname "$0")/answers.sh"

declare -r FIXTURE=labs/02-counterexample

# grade_with_tests FIRST SECOND [EXAMPLES]: grades wrong.cu with these bodies in the lab's test.c.
grade_with_tests() {
    if [[ ! -d labs ]]; then
        mkdir labs work
        cp -r "$ROOT/grader/tests/grade/$FIXTURE" labs
        cp "$ROOT/labs/common.h" "$FIXTURE"
        cp "$FIXTURE/wrong.cu" work
        echo "    seconds: 1" >>"$FIXTURE/lab.yml"
    fi
    printf '#include "checks.h"\nTEST("wrong", "first") { %s }\nTEST("wrong", "second") { %s }\n%s\n' \
        "$1" "$2" "${3:+EXAMPLES(\"wrong\") { $3 \}}" >"$FIXTURE/test.c"
    GPULAB_ROOT=$PWD assert_exit_status 1 "$GPULAB" grade 02/wrong --from work --backend sim \
        --seed 1 --fresh --json result.json --html report.html
}

assert_example_matches() {
    assert_task_matches ".counterexample | def values(\$name): [.grids[] | select(.buffer == \$name)][0]
        | [.rows[].cells[].text | tonumber]; $1"
}

check_lab_without_examples() {
    grade_with_tests 'check_multiply(40, false); check_multiply(1, false); check_multiply(3, false);' \
        'check_multiply(8, false);'
    assert_example_matches '.case == "n = 3" and .id.group == "first" and .id.number == 3'
    assert_task_matches '.points == 0 and .correctness[0].failure.case == "n = 40"'
    assert_example_matches '(values("a") - [-1, 0, 1]) + (values("x") - [2, 3, 4]) == []'
    assert_example_matches '(values("a") | length) == 9 and all(.grids[]; .excerpt | not)'
    assert_contains out 'Thread 0 of block 0 of `multiply_rows` wrote it, at work/wrong.cu:7:'
    assert_contains out 'y[0] used a[0..2][0], and should use a[0][0..2].'
    assert_contains out 'y[0] used x[0..2], as it should.'
    mv result.json first.json
    grade_with_tests 'check_multiply(40, false); check_multiply(1, false); check_multiply(3, false);' \
        'check_multiply(8, false);'
    cmp first.json result.json
}

check_examples_change_no_points() {
    grade_with_tests 'check_multiply(1, true);' 'check_multiply(40, true);' 'check_multiply(2, true);'
    assert_task_matches '.points == 4 and .verdicts[0] == "wrong-answer"'
    assert_example_matches '.case == "n = 2" and (values("a") | min >= 1 and max > 1 and max <= 9)'
    assert_example_matches 'values("a") as $a | values("x") as $x
        | values("y")[0] == $a[0] * $x[0] + $a[1] * $x[1]'
}

# Which values a minimum depends on varies with the values, so none is said to be required.
check_dependencies_that_vary() {
    grade_with_tests 'for (int i = 0; i < 40; i++) check_minimum(6);' 'check_minimum(1);'
    assert_example_matches '.uses == [{buffer: "values", used: "values[0..4]", required: null, correct: false}]'
}

# A count of the 5s depends on the 5s among the small values that the report shows.
check_dependencies_of_the_shown_values() {
    local -r body='begin_case("count");
        buffer *values = INPUT("values", I32, 16, .low = 0, .high = 1000000);
        buffer *count = OUTPUT("count", I32, 1);
        *(int *)expected(count) = 100;
        for (int i = 0; i < 16; i++) *(int *)expected(count) += ((int *)values->data)[i] == 5;
        CALL(find_minimum, values, count, 16);
        expect_equal(count);'
    grade_with_tests "$body" "$body"
    assert_example_matches '(values("values") | index(5)) as $first
        | $first != null and (.uses[0].required | startswith("values[\($first)"))'
}

# An input that cancels may be read by correct code, so its use is not called a mistake.
check_result_without_dependencies() {
    local -r body='begin_case("constant");
        buffer *values = INPUT("values", I32, 16, .low = 0, .high = 9);
        buffer *count = OUTPUT("count", I32, 1);
        *(int *)expected(count) = 100;
        CALL(find_minimum, values, count, 16);
        expect_equal(count);'
    grade_with_tests "$body" "$body"
    assert_contains out 'In this case, its expected value does not depend on values.'
    assert_not_contains out 'should use'
}

# The example does not return, so the search ends with the graded case.
check_large_case_in_host_memory() {
    grade_with_tests 'check_copy(6000);' 'check_copy(1);' 'check_copy(3);'
    assert_task_matches '.points == 3 and all(.verdicts[]; . != "timeout")'
    assert_contains out 'out, actual (excerpt)'
    assert_contains out 'Thread 136 of block 19 of `copy_elements`'
    assert_contains out 'out[5000] used in[4999], and should use in[5000].'
    sed -n '/^    first, with/,/should use/p' out >screen
    (($(wc -l <screen) <= 40 && $(wc -L <screen) <= 100))
}

# The search for dependencies sets all inputs to one value, for which this test never ends.
check_reference_that_hangs() {
    grade_with_tests 'check_copy(1);' 'begin_case("hang");
        buffer *in = INPUT("in", I32, 6000, .space = IN_PAGEABLE);
        buffer *out = OUTPUT("out", I32, 6000, .space = IN_PAGEABLE);
        for (volatile int *data = in->data; data[0] == -1000 && data[1] == -1000;) continue;
        for (int i = 0; i < 6000; i++) ((int *)expected(out))[i] = ((int *)in->data)[i];
        CALL(copy_values, in, out, 6000);
        expect_equal(out);'
    assert_example_matches '.uses[0] | .used == "in[4999]" and .required == null'
}

# These share one compilation of wrong.cu.
test_counterexamples() {
    check_lab_without_examples
    check_examples_change_no_points
    check_dependencies_that_vary
    check_dependencies_of_the_shown_values
    check_result_without_dependencies
    check_large_case_in_host_memory
    check_reference_that_hangs
}

test_verify_refuses_an_example_that_the_solution_fails() {
    copy_course
    sed -i '/^EXAMPLES("saxpy")/a check_saxpy(2); expect(false, "outside the contract");' "labs/$LAB/test.c"
    printf 'format: 1\nmutants: {}\n' >"solutions/$LAB/mutants.yml"
    rm -r "solutions/$LAB/"{alternatives,best}
    assert_exit_status 1 "$GPULAB" verify 01/saxpy --backend sim
    assert_contains out "fails the lab's EXAMPLES with n = 2"
}

run_tests "$@"
