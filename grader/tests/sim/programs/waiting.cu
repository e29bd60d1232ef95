/* Calls that do not wait: programs that rely on them to, and correct programs that resemble those.
 */
#include "cases.h"

__global__ void increment(int *values) {
    values[global_index()] += 1;
}

static cudaEvent_t record_event(cudaStream_t stream = nullptr) {
    cudaEvent_t event;
    CHECK(cudaEventCreate(&event) == cudaSuccess);
    CHECK(cudaEventRecord(event, stream) == cudaSuccess);
    return event;
}

/* Pinned memory whose element 0 becomes 1 when `stream` completes. */
static volatile int *start_increment(cudaStream_t stream) {
    int *values = pinned(32);
    increment<<<1, 32, 0, stream>>>(values);
    return values;
}

static int *allocate_from_pool(cudaStream_t stream) {
    int *values;
    CHECK(cudaMallocAsync(&values, 32 * sizeof(int), stream) == cudaSuccess);
    CHECK(cudaMemsetAsync(values, 0, 32 * sizeof(int), stream) == cudaSuccess);
    CHECK(cudaStreamSynchronize(stream) == cudaSuccess);
    return values;
}

MISTAKE(stream_query_ignored, "stream-race") {
    cudaStream_t stream = new_stream();
    volatile int *values = start_increment(stream);
    cudaStreamQuery(stream);
    printf("%d\n", values[0]); // here
}

MISTAKE(event_query_ignored_in_a_loop, "stream-race") {
    volatile int *values = start_increment(nullptr);
    cudaEvent_t event = record_event();
    for (int attempt = 0; attempt < 100; attempt++) cudaEventQuery(event);
    printf("%d\n", values[0]); // here
}

MISTAKE(query_result_only_printed, "stream-race") {
    volatile int *values = start_increment(nullptr);
    puts(cudaGetErrorName(cudaStreamQuery(nullptr)));
    printf("%d\n", values[0]); // here
}

MISTAKE(other_blocking_stream_synchronized, "stream-race") {
    cudaStream_t idle_stream = new_stream();
    volatile int *values = start_increment(nullptr);
    cudaStreamSynchronize(idle_stream);
    printf("%d\n", values[0]); // here
}

MISTAKE(pool_free_used_as_a_wait, "stream-race") {
    cudaStream_t stream = new_stream();
    int *unused = allocate_from_pool(stream);
    volatile int *values = start_increment(stream);
    cudaFree(unused);
    printf("%d\n", values[0]); // here
}

MISTAKE(pool_memory_freed_while_in_use, "stream-race") {
    int *values = allocate_from_pool(nullptr);
    increment<<<1, 32>>>(values);
    cudaFree(values); // here
}

MISTAKE(pageable_copy_before_non_blocking_stream, "stream-race") {
    cudaStream_t stream = new_stream(cudaStreamNonBlocking);
    int *values = zeros(32);
    increment<<<1, 32, 0, stream>>>(values); // here
}

__constant__ int offset;
__global__ void store_offset(int *values) {
    values[0] = offset;
}
MISTAKE(symbol_copy_before_non_blocking_stream, "stream-race") {
    int value = 1, *values = fresh(1);
    cudaMemcpyToSymbol(offset, &value, sizeof value);
    store_offset<<<1, 1, 0, new_stream(cudaStreamNonBlocking)>>>(values); // here
}

MISTAKE(elapsed_time_status_ignored, "event-not-ready") {
    float milliseconds = 0;
    cudaEvent_t start = record_event(), stop = record_event();
    cudaEventElapsedTime(&milliseconds, start, stop); // here
    printf("%f\n", milliseconds / 1000);
}

MISTAKE(event_recorded_after_the_synchronization, "event-not-ready") {
    float milliseconds;
    cudaEvent_t start = record_event();
    cudaDeviceSynchronize();
    cudaEventElapsedTime(&milliseconds, start, record_event()); // here
}

MISTAKE(start_event_in_another_stream, "event-not-ready") {
    float milliseconds;
    cudaEvent_t start = record_event(new_stream()), stop = record_event(new_stream());
    cudaEventSynchronize(stop);
    cudaEventElapsedTime(&milliseconds, start, stop); // here
}

MISTAKE(elapsed_time_status_exits, "event-not-ready") {
    float milliseconds;
    cudaEvent_t event = record_event();
    CHECK(cudaEventElapsedTime(&milliseconds, event, event) == cudaSuccess); // here
}

MISTAKE(elapsed_time_status_aborts, "event-not-ready") {
    float milliseconds;
    cudaEvent_t event = record_event();
    if (cudaEventElapsedTime(&milliseconds, event, event)) abort(); // here
}

CASE(stream_polled_until_ready) {
    cudaStream_t stream = new_stream();
    volatile int *values = start_increment(stream);
    CHECK(cudaStreamQuery(stream) == cudaErrorNotReady && cudaGetLastError() == cudaSuccess);
    while (cudaStreamQuery(stream) != cudaSuccess) continue;
    CHECK(values[0] == 1);
}

__attribute__((noinline)) static cudaError_t query_through_wrapper(cudaEvent_t event) {
    return cudaEventQuery(event);
}
CASE(events_polled_in_turn_through_a_wrapper) {
    cudaStream_t streams[] = {new_stream(), new_stream()};
    volatile int *values[] = {start_increment(streams[0]), start_increment(streams[1])};
    cudaEvent_t events[] = {record_event(streams[0]), record_event(streams[1])};
    int ready_mask = 0;
    for (int turn = 0; turn < 20; turn++)
        if (query_through_wrapper(events[turn % 2]) == cudaSuccess)
            ready_mask |= values[turn % 2][0] << turn % 2;
    CHECK(ready_mask == 3);
}

CASE(work_submitted_between_polls) {
    int *values = zeros(32), launch_count = 0;
    do {
        increment<<<1, 32>>>(values);
        launch_count++;
    } while (cudaStreamQuery(nullptr) == cudaErrorNotReady);
    CHECK(fetch(values) == launch_count);
}

CASE(synchronized_unless_ready) {
    volatile int *values = start_increment(nullptr);
    cudaEvent_t event = record_event();
    if (cudaEventQuery(event) != cudaSuccess) cudaEventSynchronize(event);
    CHECK(values[0] == 1);
}

CASE(queries_after_a_synchronization) {
    float milliseconds = -1;
    cudaStream_t stream = new_stream();
    cudaEvent_t start = record_event(stream), stop = record_event(stream);
    cudaStreamSynchronize(stream);
    int *values = zeros(32);
    increment<<<1, 32>>>(values); /* Later work in the default stream is not this stream's. */
    CHECK(cudaStreamQuery(stream) == cudaSuccess && cudaEventQuery(stop) == cudaSuccess);
    cudaEventElapsedTime(&milliseconds, start, stop);
    CHECK(milliseconds >= 0);
}

CASE(elapsed_time_after_a_blocking_copy) {
    float milliseconds = -1;
    cudaEvent_t start = record_event(), stop = record_event();
    zeros(1);
    cudaEventElapsedTime(&milliseconds, start, stop);
    CHECK(milliseconds >= 0);
}

CASE(elapsed_time_polled) {
    float milliseconds = -1;
    cudaEvent_t start = record_event(), stop = record_event();
    while (cudaEventElapsedTime(&milliseconds, start, stop) == cudaErrorNotReady) continue;
    CHECK(milliseconds >= 0);
}

CASE(elapsed_time_skipped_unless_ready) {
    float milliseconds = -1;
    cudaEvent_t event = record_event();
    cudaError_t status = cudaEventElapsedTime(&milliseconds, event, event);
    CHECK((status == cudaSuccess) == (milliseconds >= 0));
}

CASE(elapsed_time_after_a_host_function) {
    static volatile bool is_complete;
    float milliseconds = -1;
    cudaEvent_t event = record_event();
    cudaLaunchHostFunc(nullptr, [](void *) { is_complete = true; }, nullptr);
    while (!is_complete) continue;
    cudaEventElapsedTime(&milliseconds, event, event);
    CHECK(milliseconds >= 0);
}

CASE(pool_memory_freed_after_a_wait) {
    int *values = allocate_from_pool(nullptr), *unused;
    increment<<<1, 32>>>(values);
    CHECK(fetch(values) == 1 && cudaFree(values) == cudaSuccess);
    cudaMallocAsync(&unused, sizeof(int), new_stream());
    CHECK(cudaFree(unused) == cudaSuccess);
}

CASE(pageable_copy_before_a_blocking_stream) {
    cudaStream_t stream = new_stream();
    int *values = zeros(32);
    increment<<<1, 32, 0, stream>>>(values);
    CHECK(fetch(values) == 1);
}

CASE(pinned_copy_before_a_non_blocking_stream) {
    int *values = fresh(32);
    cudaMemcpy(values, pinned(32), 32 * sizeof(int), cudaMemcpyHostToDevice);
    increment<<<1, 32, 0, new_stream(cudaStreamNonBlocking)>>>(values);
}
