#!/usr/bin/env bash
# A directory includes only itself and the directories that precede it in its list.
# shellcheck source=grader/tests/support/testing.sh
. "$(dirname "$0")/support/testing.sh"

declare -r GRADER_LAYERS="base process result toolchain lab estimate runner harness grade report class debug cli"
declare -r SIMULATOR_LAYERS="util ptx isa machine checks decode exec observers runtime libraries debugger"
declare -r SIMULATOR_INTERFACE='^sim/(sim|model|samples|progress)\.h$'

# list_includes DIRECTORY: prints "FILE HEADER" for each include of a project header.
list_includes() {
    grep -rE --include='*.[ch]' '^ *# *include +"[^"]+/' "$1" | sed -E 's/:.*"(.*)".*/ \1/'
}

# list_violations PREFIX LAYERS ALLOWED_PATTERN: checks the layers in the directory PREFIX.
list_violations() {
    local -r prefix=$1 allowed_pattern=$3
    local layer file header visible=""
    for layer in $2; do
        visible+="${visible:+|}$layer"
        while read -r file header; do
            [[ $header =~ ^$prefix($visible)/ || $header =~ $allowed_pattern ]] || echo "$file: $header"
        done < <(list_includes "$prefix$layer")
    done
}

test_the_grader_follows_its_layer_order() {
    cd "$ROOT/grader"
    assert_equal "$(list_violations "" "$GRADER_LAYERS" "$SIMULATOR_INTERFACE")" ""
}

test_every_source_directory_is_a_layer() {
    local directory
    for directory in "$ROOT"/grader/*/; do
        [[ " $GRADER_LAYERS sim bench setup tests " == *" $(basename "$directory") "* ]] ||
            fail "$directory is not in GRADER_LAYERS"
    done
    for directory in "$ROOT"/grader/sim/*/; do
        [[ " $SIMULATOR_LAYERS " == *" $(basename "$directory") "* ]] ||
            fail "$directory is not in SIMULATOR_LAYERS"
    done
}

test_the_simulator_follows_its_layer_order() {
    cd "$ROOT/grader"
    assert_equal "$(list_violations sim/ "$SIMULATOR_LAYERS" "$SIMULATOR_INTERFACE")" ""
}

# The runner and the simulator are other processes. A failed allocation cannot be returned.
test_only_the_command_line_layer_exits() {
    cd "$ROOT/grader"
    assert_equal "$(grep -rlE --include='*.c' '^[^"]*\bexit\(' . |
        grep -vE '^\./(cli|runner|sim|tests|bench|setup)/')" ./base/memory.c
}

test_an_include_against_the_order_is_reported() {
    mkdir lower upper
    echo '#include "lower/a.h"' >upper/b.c
    echo '#include "upper/b.h"' >lower/a.c
    assert_equal "$(list_violations "" "lower upper" '^$')" "lower/a.c: upper/b.h"
}

run_tests "$@"
