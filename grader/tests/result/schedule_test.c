// The measures of graphs and devices, on small timelines whose values follow from their
// definitions.
#include "result/schedule.h"
#include "tests/support/testing.h"

#include <glib.h>

// Launch 0 executes 100 warp instructions and stores 8 bytes. Launch 1 sums two of thrice that
// size.
static schedule_measures measure_timeline(const char *timeline_text) {
    g_autofree char *text = g_strdelimit(g_strdup(timeline_text), "'", '"');
    json_auto_t *timeline = json_loads(text, 0, nullptr);
    json_auto_t *launches = json_pack("[{si si si} {si si si}]", "count", 1, "warp_instructions",
                                      100, "global_store_bytes", 8, "count", 2, "warp_instructions",
                                      600, "global_store_bytes", 48);
    ck_assert_ptr_nonnull(timeline);
    return schedule_measure(timeline, launches);
}

START_TEST(independent_kernels_overlap_only_on_different_devices) {
    schedule_measures measures = measure_timeline("[{'kind': 'kernel', 'launch': 0, 'device': 0},"
                                                  " {'kind': 'kernel', 'launch': 1, 'device': 1}]");
    ck_assert_double_eq(measures.device_speedup, 400.0 / 300);
    ck_assert_double_eq(measures.max_device_store_bytes, 24);
    measures = measure_timeline("[{'kind': 'kernel', 'launch': 0, 'device': 1},"
                                " {'kind': 'kernel', 'launch': 1, 'device': 1}]");
    ck_assert_double_eq(measures.device_speedup, 1);
    ck_assert_double_eq(measures.serial_launches, 1);
    ck_assert_double_eq(measures.max_device_store_bytes, 32);
}

START_TEST(a_dependency_through_a_peer_copy_serializes_two_devices) {
    schedule_measures measures =
        measure_timeline("[{'kind': 'kernel', 'launch': 0, 'device': 0},"
                         " {'kind': 'd2d', 'bytes': 64, 'peer': true, 'after': [0]},"
                         " {'kind': 'd2d', 'bytes': 16},"
                         " {'kind': 'kernel', 'launch': 0, 'device': 1, 'after': [1]}]");
    ck_assert_double_eq(measures.device_speedup, 1);
    ck_assert_double_eq(measures.serial_launches, 2);
    ck_assert_double_eq(measures.peer_copies, 1);
    ck_assert_double_eq(measures.peer_bytes, 64);
}

START_TEST(a_replayed_node_counts_once) {
    schedule_measures measures =
        measure_timeline("[{'kind': 'memset', 'graph': {'executable': 1, 'launch': 1, 'node': 0}},"
                         " {'kind': 'memset', 'graph': {'executable': 1, 'launch': 1, 'node': 1}},"
                         " {'kind': 'memset', 'graph': {'executable': 1, 'launch': 2, 'node': 0}},"
                         " {'kind': 'memset', 'graph': {'executable': 1, 'launch': 2, 'node': 1}},"
                         " {'kind': 'memset', 'graph': {'executable': 2, 'launch': 3, 'node': 0}},"
                         " {'kind': 'memset'}]");
    ck_assert_double_eq(measures.graph_launches, 3);
    ck_assert_double_eq(measures.graph_operations, 5);
    ck_assert_double_eq(measures.graph_nodes, 3);
    ck_assert_double_eq(measures.device_speedup, 0);
}

TEST_SUITE(independent_kernels_overlap_only_on_different_devices,
           a_dependency_through_a_peer_copy_serializes_two_devices, a_replayed_node_counts_once)
