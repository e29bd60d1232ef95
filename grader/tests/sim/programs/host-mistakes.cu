/* Host code that misuses the runtime. */
#include "cases.h"

#include <cooperative_groups.h>

__device__ int table[8];
__global__ void add(int *x, int amount) {
    x[global_index()] += amount;
}

MISTAKE(grid_rounded_down_to_nothing, "launch-config") {
    add<<<100 / 256, 256>>>(zeros(100), 1); // here
}

MISTAKE(square_block_too_large, "launch-config") {
    add<<<1, dim3(64, 64)>>>(zeros(64), 1); // here
}

MISTAKE(too_much_shared_memory, "launch-config") {
    add<<<1, 32, 64 << 10>>>(zeros(32), 1); // here
}

MISTAKE(one_of_two_launches_in_a_loop, "launch-config") {
    int *x = zeros(64);
    for (int round = 0; round < 3; round++) {
        add<<<1, 32>>>(x, 1);
        add<<<2 - round, 32>>>(x, 1); // here
    }
}

MISTAKE(destroyed_stream, "launch-config") {
    cudaStream_t stream = new_stream();
    cudaStreamDestroy(stream);
    add<<<1, 32, 0, stream>>>(zeros(32), 1); // here
}

MISTAKE(direction_reversed, "bad-copy") {
    int host[8];
    cudaMemcpy(host, zeros(8), sizeof host, cudaMemcpyHostToDevice); // here
}

MISTAKE(host_buffer_in_elements, "bad-copy") { // needs interception
    cudaMemcpy(malloc(100), zeros(100), 100 * sizeof(int), cudaMemcpyDeviceToHost); // here
}

MISTAKE(pitch_in_elements, "bad-copy") {
    int host[4][8] = {};
    cudaMemcpy2D(fresh(32), 8, host, 32, 32, 4, cudaMemcpyHostToDevice); // here
}

MISTAKE(symbol_taken_for_a_pointer, "bad-copy") {
    int host[8] = {};
    cudaMemcpy(table, host, sizeof host, cudaMemcpyHostToDevice); // here
}

MISTAKE(memset_past_the_end, "bad-copy") {
    cudaMemset(fresh(8) + 1, 0, 8 * sizeof(int)); // here
}

MISTAKE(freed_twice, "bad-free") {
    int *x = fresh(8);
    cudaFree(x);
    cudaFree(x); // here
}

MISTAKE(pinned_freed_as_device, "bad-free") {
    cudaFree(pinned(8)); // here
}

MISTAKE(device_freed_as_host, "bad-free") { // needs interception
    free(fresh(8));                         // here
}

MISTAKE(copy_from_freed, "use-after-free") {
    int host, *x = zeros(1);
    cudaFree(x);
    cudaMemcpy(&host, x, sizeof host, cudaMemcpyDeviceToHost); // here
}

MISTAKE(host_reads_freed_managed, "use-after-free") {
    int *x = managed(1);
    cudaFree(x);
    printf("%d\n", *x); // here
}

MISTAKE(host_fills_device_memory, "device-pointer") {
    memset(fresh(64), 0, 64 * sizeof(int)); // here
}

MISTAKE(managed_read_too_early, "stream-race") {
    int *x = managed(32);
    memset(x, 0, 32 * sizeof(int));
    add<<<1, 32>>>(x, 1);
    printf("%d\n", x[3]); // here
}

MISTAKE(staging_buffer_refilled, "stream-race") {
    int *stage = pinned(4096);
    cudaMemcpyAsync(fresh(4096), stage, 4096 * sizeof(int), cudaMemcpyDefault, new_stream());
    stage[2000] = -1; // here
}

MISTAKE(registered_results_read_too_early, "stream-race") {
    std::vector<int> results(8192);
    cudaHostRegister(results.data(), 8192 * sizeof(int), cudaHostRegisterDefault);
    cudaMemcpyAsync(results.data(), ramp(8192), 8192 * sizeof(int), cudaMemcpyDefault,
                    new_stream());
    printf("%d\n", results.data()[4000]); // here
    cudaHostUnregister(results.data());
}

MISTAKE(registered_input_refilled, "stream-race") {
    static int stage[8192];
    cudaHostRegister(stage, sizeof stage, cudaHostRegisterDefault);
    cudaMemcpyAsync(fresh(8192), stage, sizeof stage, cudaMemcpyDefault, new_stream());
    *(volatile int *)&stage[4000] = -1; // here
}

MISTAKE(one_of_two_chunks_waited_for, "stream-race") { // needs interception
    int *host = pinned(64), *x = ramp(64);
    cudaStream_t first = new_stream(), second = new_stream();
    cudaMemcpyAsync(host, x, 32 * sizeof(int), cudaMemcpyDefault, first);
    cudaMemcpyAsync(host + 32, x + 32, 32 * sizeof(int), cudaMemcpyDefault, second);
    cudaStreamSynchronize(second);
    printf("%d\n", host[31]); // here
}

MISTAKE(saved_before_the_copy_ends, "stream-race") { // needs interception
    int *host = pinned(4096);
    cudaMemcpyAsync(host, ramp(4096), 4096 * sizeof(int), cudaMemcpyDefault, new_stream());
    fwrite(host, sizeof(int), 4096, tmpfile()); // here
}

MISTAKE(kernel_overtakes_its_copy, "stream-race") {
    int *x = zeros(32);
    cudaMemcpyAsync(x, pinned(32), 32 * sizeof(int), cudaMemcpyDefault, new_stream());
    add<<<1, 32, 0, new_stream()>>>(x, 1); // here
}

MISTAKE(non_blocking_stream_and_default, "stream-race") {
    int host[32], *x = zeros(32);
    cudaDeviceSynchronize();
    add<<<1, 32, 0, new_stream(cudaStreamNonBlocking)>>>(x, 1);
    cudaMemcpy(host, x, sizeof host, cudaMemcpyDeviceToHost); // here
}

MISTAKE(event_recorded_too_early, "stream-race") {
    int *x = zeros(32);
    cudaStream_t first = new_stream(), second = new_stream();
    cudaEvent_t done;
    cudaEventCreate(&done);
    cudaEventRecord(done, first);
    add<<<1, 32, 0, first>>>(x, 1);
    cudaStreamWaitEvent(second, done);
    add<<<1, 32, 0, second>>>(x, 1); // here
}

MISTAKE(freed_in_another_stream, "stream-race") {
    int *x;
    cudaStream_t owner = new_stream();
    cudaMallocAsync(&x, 32 * sizeof(int), owner);
    cudaMemsetAsync(x, 0, 32 * sizeof(int), owner);
    cudaFreeAsync(x, new_stream()); // here
}

__global__ void add_one_to_each(int *x) {
    x[global_index()] += 1; // here
}
MISTAKE(non_blocking_stream_made_afterwards, "stream-race") {
    int *x = ramp(256);
    add_one_to_each<<<2, 128>>>(x);
    add_one_to_each<<<2, 128, 0, new_stream(cudaStreamNonBlocking)>>>(x); // here
}

MISTAKE(managed_memory_sized_in_elements, "out-of-bounds") {
    int *x = managed(20000 / sizeof(int));
    for (int i = 0; i < 20000; i++) x[i] = i; // here
}

MISTAKE(file_read_into_device_memory, "device-pointer") {                  // needs interception
    CHECK(fread(fresh(4096), sizeof(int), 4096, fopen("/dev/zero", "r"))); // here
}

__global__ void meet() {
    cooperative_groups::this_grid().sync(); // here
}
MISTAKE(grid_barrier_in_an_ordinary_launch, "launch-config") {
    meet<<<2, 32>>>();
}

__global__ void second_of(const int *x, int *out) {
    *out = x[1]; // here
}
MISTAKE(variable_named_as_an_argument, "host-pointer") {
    second_of<<<1, 1>>>(table, fresh(1));
}
