/* Correct uses of the runtime that tempt a false alarm. */
#include "cases.h"
#include <thread>
#include <unistd.h>

__global__ void add(int *x, int amount) {
    x[global_index()] += amount;
}

CASE(chunks_in_streams) {
    const int chunk = 96, bytes = chunk * sizeof(int);
    int *host = pinned(8 * chunk), *x = fresh(8 * chunk);
    cudaStream_t streams[] = {new_stream(), new_stream(), new_stream()};
    for (int k = 0; k < 8; k++) {
        int *part = host + k * chunk;
        part[0] = -k; /* Earlier chunks, on the same page, are still in flight. */
        cudaMemcpyAsync(x + k * chunk, part, bytes, cudaMemcpyHostToDevice, streams[k % 3]);
        add<<<1, chunk, 0, streams[k % 3]>>>(x + k * chunk, 1);
        cudaMemcpyAsync(part, x + k * chunk, bytes, cudaMemcpyDeviceToHost, streams[k % 3]);
    }
    cudaStreamSynchronize(streams[1]);
    CHECK(host[7 * chunk] == -6 && host[chunk + 1] == chunk + 2);
}

CASE(system_call_beside_a_copy) {
    int *host = pinned(64), ends[2];
    CHECK(pipe(ends) == 0);
    cudaMemcpyAsync(host, ramp(32), 32 * sizeof(int), cudaMemcpyDeviceToHost, new_stream());
    CHECK(write(ends[1], host + 40, 4) == 4 && read(ends[0], host + 50, 4) == 4);
    CHECK(host[50] == 40);
}

CASE(host_reads_what_a_copy_reads) {
    int *host = pinned(4096);
    cudaMemcpyAsync(fresh(4096), host, 4096 * sizeof(int), cudaMemcpyHostToDevice, new_stream());
    CHECK(host[2000] == 2000);
}

CASE(default_stream_takes_turns) {
    int *x = zeros(32);
    add<<<1, 32, 0, new_stream()>>>(x, 1);
    add<<<1, 32>>>(x, 2);
    add<<<1, 32, 0, new_stream()>>>(x, 4);
    CHECK(fetch(x) == 7);
}

CASE(events_order_through_a_third_stream) {
    int *x = zeros(32);
    cudaStream_t streams[] = {new_stream(), new_stream(), new_stream()};
    cudaEvent_t event;
    cudaEventCreate(&event);
    add<<<1, 32, 0, streams[0]>>>(x, 1);
    for (int k = 0; k < 2; k++) {
        cudaEventRecord(event, streams[k]);
        cudaStreamWaitEvent(streams[k + 1], event);
    }
    add<<<1, 32, 0, streams[2]>>>(x, 2);
    CHECK(fetch(x) == 3);
}

CASE(polling_an_event) {
    int *x = pinned(32);
    cudaEvent_t event;
    cudaEventCreate(&event);
    add<<<1, 32>>>(x, 5);
    cudaEventRecord(event);
    while (cudaEventQuery(event) == cudaErrorNotReady) continue;
    CHECK(x[1] == 6);
}

CASE(host_function_sees_earlier_work) {
    int *x = pinned(32);
    cudaStream_t stream = new_stream();
    add<<<1, 32, 0, stream>>>(x, 1);
    cudaLaunchHostFunc(stream, [](void *data) { *(int *)data *= 10; }, x);
    add<<<1, 32, 0, stream>>>(x, 1);
    cudaStreamSynchronize(stream);
    CHECK(x[0] == 11);
}

__global__ void tally(int *total) {
    atomicAdd(total, 1);
}
CASE(streams_share_an_atomic) {
    int *total = zeros(1);
    for (int k = 0; k < 3; k++) tally<<<2, 32, 0, new_stream()>>>(total);
    CHECK(fetch(total) == 192);
}

CASE(threads_with_their_own_streams) {
    int *x = zeros(64);
    auto work = [x](int half) {
        add<<<1, 32, 0, cudaStreamPerThread>>>(x + 32 * half, half + 1);
        cudaStreamSynchronize(cudaStreamPerThread);
    };
    std::thread first(work, 0), second(work, 1);
    first.join();
    second.join();
    CHECK(fetch(x) == 1 && fetch(x + 63) == 2);
}

CASE(stream_ordered_memory) {
    int *x, *host = pinned(1);
    cudaStream_t stream = new_stream();
    cudaMallocAsync(&x, 32 * sizeof(int), stream);
    cudaMemsetAsync(x, 0, 32 * sizeof(int), stream);
    add<<<1, 32, 0, stream>>>(x, 4);
    cudaMemcpyAsync(host, x, sizeof(int), cudaMemcpyDefault, stream);
    cudaFreeAsync(x, stream);
    cudaStreamSynchronize(stream);
    CHECK(*host == 4);
}

CASE(pitched_rows) {
    int host[3][5] = {{1}, {2}, {3}}, *x;
    size_t pitch;
    cudaMallocPitch(&x, &pitch, sizeof host[0], 3);
    cudaMemcpy2D(x, pitch, host, sizeof host[0], sizeof host[0], 3, cudaMemcpyHostToDevice);
    add<<<1, 5>>>(x + 2 * pitch / sizeof(int), 10);
    cudaMemcpy2D(host, sizeof host[0], x, pitch, sizeof host[0], 3, cudaMemcpyDeviceToHost);
    CHECK(host[1][0] == 2 && host[2][0] == 13 && host[2][4] == 10);
}

CASE(registered_and_managed_memory) {
    static int plain[32] = {7};
    int *mapped, *both = managed(32);
    cudaHostRegister(plain, sizeof plain, cudaHostRegisterMapped);
    cudaHostGetDevicePointer(&mapped, plain, 0);
    memset(both, 0, 32 * sizeof(int));
    add<<<1, 32>>>(mapped, 1);
    add<<<1, 32>>>(both, 2);
    cudaDeviceSynchronize();
    CHECK(plain[0] == 8 && both[31] == 2 && cudaHostUnregister(plain) == cudaSuccess);
}

CASE(registered_halves_take_turns) {
    const int half = 5003;
    int on_stack[2 * half], *x = zeros(2 * half);
    cudaStream_t streams[] = {new_stream(), new_stream()};
    CHECK(cudaHostRegister(on_stack, sizeof on_stack, cudaHostRegisterDefault) == cudaSuccess);
    for (int turn = 0; turn < 6; turn++) {
        int *mine = on_stack + turn % 2 * half, *there = x + turn % 2 * half;
        cudaStreamSynchronize(streams[turn % 2]);
        for (int i = 0; i < half; i++) mine[i] = turn < 2 ? i : mine[i] + 1;
        cudaMemcpyAsync(there, mine, half * sizeof(int), cudaMemcpyDefault, streams[turn % 2]);
        CHECK(mine[half / 2] == half / 2 + turn / 2);
        cudaMemcpyAsync(mine, there, half * sizeof(int), cudaMemcpyDefault, streams[turn % 2]);
    }
    cudaDeviceSynchronize();
    CHECK(on_stack[half + 4000] == 4002 && cudaHostUnregister(on_stack) == cudaSuccess);
}

CASE(managed_memory_filled_with_any_byte) {
    for (int byte = 0; byte < 256; byte++) {
        int *both = managed(2);
        memset(both, byte, 2 * sizeof(int));
        add<<<1, 2>>>(both, 1);
    }
}

__constant__ int factor;
__device__ int product = 3;
__managed__ int offset = 100;
__global__ void use_variables() {
    product = product * factor + offset++;
}
CASE(variables) {
    int value = 5;
    cudaMemcpyToSymbol(factor, &value, sizeof value);
    offset += 1;
    use_variables<<<1, 1>>>();
    cudaMemcpyFromSymbol(&value, product, sizeof value);
    cudaDeviceSynchronize();
    CHECK(value == 116 && offset == 102);
}
