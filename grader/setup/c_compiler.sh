# shellcheck shell=bash
# Finds a C23 compiler. Requires packages.sh and download.sh.

declare -r C23_PROBE='enum kind : unsigned char { FIRST };
[[nodiscard]] bool probe(int, void *pointer) { constexpr int LIMIT = 1; return pointer == nullptr && LIMIT; }'

# run_c_compiler COMMAND ARGUMENT...: COMMAND may have several words, as in "ccache gcc".
run_c_compiler() {
    local -a words
    read -ra words <<<"$1"
    "${words[@]}" "${@:2}"
}

# get_c23_flag COMMAND: prints the option that selects C23, which GCC 13 calls gnu2x, or fails.
get_c23_flag() {
    local flag
    for flag in -std=gnu23 -std=gnu2x; do
        run_c_compiler "$1" "$flag" -fsyntax-only -x c - <<<"$C23_PROBE" 2>/dev/null || continue
        echo "$flag"
        return 0
    done
    return 1
}

# find_c_compiler BUILD_DIRECTORY: prints the command to use. One that CC names is never replaced.
find_c_compiler() {
    local candidate
    if [[ -n ${CC:-} ]]; then
        get_c23_flag "$CC" >/dev/null ||
            exit_with_error "CC=$CC does not compile C23: set CC to GCC 13 or later, or unset it."
        echo "$CC"
        return
    fi
    for candidate in cc gcc $(list_versioned_programs gcc); do
        get_c23_flag "$candidate" >/dev/null || continue
        echo "$candidate"
        return
    done
    download_c_compiler "$1" ||
        exit_with_error "No compiler supports C23, and the download failed: install GCC 13 or later."
}
