/* From the simulator's raw report to what a student reads. */
#include "base/files.h"
#include "base/json.h"
#include "report/terminal/finding_report.h"
#include "result/profile.h"
#include "tests/support/testing.h"

/* Reads JSON that is written with single quotes. */
static json_t *parse(const char *text) {
    ck_assert(files_write_text("mine.cu", "one\r\ntwo\r\n") && files_write_text("secret", "key\n"));
    g_autofree char *proper = text_replace(text, "'", "\"");
    json_t *value = json_loads(proper, 0, nullptr);
    ck_assert_ptr_nonnull(value);
    return value;
}

static void expect_findings(const char *raw, const char *only_file, const char *expected) {
    json_auto_t *report = parse(raw);
    g_auto(finding_list) findings =
        findings_from_report(report, (source_filter){.only_file = only_file});
    g_autofree char *output = nullptr;
    size_t length = 0;
    FILE *stream = open_memstream(&output, &length);
    for (size_t i = 0; i < findings.count; i++) finding_report_print(stream, findings.items[i]);
    ck_assert_int_eq(fclose(stream), 0);
    g_autofree char *without_empty_lines = text_replace(output, "\n\n", "\n");
    ck_assert_str_eq(without_empty_lines, expected);
}

#define RACE(header_line)                                                                          \
    "{'kind': 'shared-race', 'severity': 'error', 'message': 'race', 'advice': 'Wait.',"           \
    " 'repeats': 999, 'locations': [{'note': 'written here, and read at', 'frames':"               \
    " [{'file': '/usr/include/stdio.h', 'line': " #header_line                                     \
    "}, {'file': 'mine.cu', 'line': 2}]},"                                                         \
    " {'frames': [{'file': './mine.cu', 'line': 1}]}]}"

START_TEST(findings_on_one_line_of_the_students_fold_and_errors_lead) {
    expect_findings(
        "{'findings': [{'kind': 'leak', 'severity': 'warning', 'message': 'lost'}," RACE(
            1) "," RACE(2) "]}",
        nullptr,
        "mine.cu:2: error: race [shared-race]\n"
        "    2 | two\n"
        "  written here, and read at\n"
        "    1 | one\n"
        "  Wait. 1,999 more like it.\n"
        "warning: lost [leak]\n");
}

START_TEST(a_forged_report_cannot_quote_another_file) {
    expect_findings(
        "{'findings': [{'kind': 'hang', 'severity': 'error', 'message': 'stuck', 'locations':"
        " [{'note': 'waits for', 'frames': [{'file': 'mine.cu', 'line': 1}]},"
        "  {'note': 'this.', 'frames': [{'file': 'secret', 'line': 1}]}]}]}",
        "mine.cu", "mine.cu:1: error: stuck [hang]\n    1 | one\n  waits for this.\n");
}

START_TEST(a_profile_sums_what_was_inlined_into_a_line) {
    json_t *report = parse(
        "{'lines': [{'kernel': 'k', 'branches': 1, 'frames': [{'file': 'mine.cu', 'line': 2}]},"
        " {'kernel': 'k', 'branches': 5, 'frames': [{'file': 'mine.cu', 'line': 1}]},"
        " {'kernel': 'k', 'branches': 2, 'frames': [{'file': '/usr/include/math.h', 'line': 9},"
        "                                           {'file': 'mine.cu', 'line': 2}]}]}");
    json_t *lines = profile_lines(report, (source_filter){.only_file = nullptr});
    ck_assert_uint_eq(json_array_size(lines), 2);
    ck_assert_int_eq(json_integer_at(json_array_get(lines, 1), "branches"), 3);
    json_decref(lines);
    json_decref(report);
}

TEST_SUITE(findings_on_one_line_of_the_students_fold_and_errors_lead,
           a_forged_report_cannot_quote_another_file, a_profile_sums_what_was_inlined_into_a_line)
