/** @file schedule.h Measures of how a call's work is divided among graphs and devices. */
#ifndef GPULAB_RESULT_SCHEDULE_H
#define GPULAB_RESULT_SCHEDULE_H

#include <jansson.h>
#include <stddef.h>

/** Each member is the measure of the same name in docs/writing-a-lab.md. */
typedef struct {
    double graph_launches;         /**< Launches of executable graphs. */
    double graph_operations;       /**< The operations that they executed. */
    double graph_nodes;            /**< The distinct top-level nodes of those operations. */
    double serial_launches;        /**< The kernels on the longest chain of dependencies. */
    double device_speedup;         /**< All kernel work, over that on the critical path. */
    double max_device_store_bytes; /**< The maximum of any device's global store bytes. */
    double peer_copies;            /**< Copies from one device's memory to another's. */
    double peer_bytes;             /**< Their bytes. */
} schedule_measures;

/** Computes the measures from the `timeline` and the `launches` of the simulator's report. */
[[nodiscard]] schedule_measures schedule_measure(const json_t *timeline, const json_t *launches);

#endif
