// Results that earlier versions stored are read and written again with no change to their JSON.
#include <glob.h>
#include <stdlib.h>

#include "base/paths.h"
#include "process/process.h"
#include "result/program_result.h"
#include "result/task_result.h"
#include "tests/support/testing.h"

static char *get_fixture_path(const char *name) {
    return g_build_filename(paths_checkout(), "grader/tests", name, nullptr);
}

static json_t *load_json(const char *path) {
    json_t *value = json_load_file(path, 0, nullptr);
    ck_assert_msg(value, "cannot parse %s", path);
    return value;
}

// json_equal() distinguishes an integer from a real, and null from an absent key.
static void assert_round_trip(const record_schema *schema, const json_t *expected) {
    void *record = record_from_json(schema, expected);
    json_auto_t *actual = record_to_json(schema, record);
    record_free(schema, record);
    g_autofree char *text = json_dumps(actual, JSON_COMPACT);
    ck_assert_msg(json_equal(actual, expected), "the JSON changed to %.2000s", text);
}

static void assert_array_round_trips(const record_schema *schema, const char *fixture_name) {
    g_autofree char *path = get_fixture_path(fixture_name);
    json_auto_t *array = load_json(path);
    ck_assert_uint_gt(json_array_size(array), 0);
    for (size_t i = 0; i < json_array_size(array); i++)
        assert_round_trip(schema, json_array_get(array, i));
}

START_TEST(a_report_with_measurements_round_trips) {
    g_autofree char *path = get_fixture_path("report/speed.json");
    json_auto_t *page = load_json(path);
    assert_round_trip(&grading_report_schema, json_object_get(page, "report"));
}

START_TEST(task_results_of_every_status_round_trip) {
    assert_array_round_trips(&task_result_schema, "result/task_results.json");
}

START_TEST(program_results_round_trip) {
    assert_array_round_trips(&program_result_schema, "result/program_results.json");
}

START_TEST(stored_class_results_round_trip) {
    g_autofree char *archive = get_fixture_path("class/fixtures/results-format-1.tar.gz");
    process_result extraction =
        process_run(&(process_spec){.arguments = TEXTS("tar", "-xzf", archive)});
    ck_assert(process_succeeded(&extraction));
    free(extraction.output);
    glob_t paths;
    ck_assert_int_eq(glob("*/results/state/results/*/*.json", 0, nullptr, &paths), 0);
    for (size_t i = 0; i < paths.gl_pathc; i++) {
        json_auto_t *stored = load_json(paths.gl_pathv[i]);
        assert_round_trip(&task_result_schema, stored);
    }
    globfree(&paths);
}

START_TEST(a_value_that_is_not_an_object_is_rejected) {
    json_auto_t *array = json_array();
    ck_assert_ptr_null(task_result_from_json(array));
    ck_assert_ptr_null(task_result_from_json(nullptr));
}

TEST_SUITE(a_report_with_measurements_round_trips, task_results_of_every_status_round_trip,
           program_results_round_trip, stored_class_results_round_trip,
           a_value_that_is_not_an_object_is_rejected)
