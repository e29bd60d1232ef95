// The worked programs of lab 07: a stream, an event, a pipeline and double buffering.
#include "../../example.h"

#define PIXELS 1024 // Per frame.
#define FRAME_BYTES (PIXELS * sizeof(int))
#define FRAME_COUNT 6

__global__ void invert(int *frame) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    frame[i] = 255 - frame[i];
}

__global__ void add_frame(int *total, const int *frame) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    total[i] += frame[i];
}

// Downloads d_frame, and returns its first pixel.
static int read_first_pixel(const int *d_frame, cudaStream_t stream) {
    int *pinned;
    CUDA_CHECK(cudaMallocHost(&pinned, FRAME_BYTES));
    CUDA_CHECK(cudaMemcpyAsync(pinned, d_frame, FRAME_BYTES, cudaMemcpyDeviceToHost, stream));
    // The copy is only enqueued. The host is free to work here, but not on `pinned`.
    CUDA_CHECK(cudaStreamSynchronize(stream));
    int pixel = pinned[0];
    CUDA_CHECK(cudaFreeHost(pinned));
    return pixel;
}

// Inverts d_total while `frame` is uploaded, and then adds the frame to it. `frame` is pinned.
static void invert_and_add(int *d_total, int *d_frame, const int *frame, cudaStream_t producer,
                           cudaStream_t consumer) {
    cudaEvent_t uploaded;
    CUDA_CHECK(cudaEventCreate(&uploaded));
    CUDA_CHECK(cudaMemcpyAsync(d_frame, frame, FRAME_BYTES, cudaMemcpyHostToDevice, producer));
    CUDA_CHECK(cudaEventRecord(uploaded, producer));

    invert<<<PIXELS / 256, 256, 0, consumer>>>(d_total); // Can overlap the copy.
    CUDA_CHECK(cudaStreamWaitEvent(consumer, uploaded));
    add_frame<<<PIXELS / 256, 256, 0, consumer>>>(d_total, d_frame); // Waits for it.
    CUDA_CHECK(cudaEventDestroy(uploaded)); // The wait that is enqueued stays in force.
}

// Inverts each frame of a video in pinned memory. d_video can hold every frame.
static void invert_video(int *video, int *d_video, cudaStream_t streams[3]) {
    for (int f = 0; f < FRAME_COUNT; f++) { // The loop only enqueues work: it never waits.
        cudaStream_t stream = streams[f % 3];
        int *frame = video + f * PIXELS, *d_frame = d_video + f * PIXELS;
        CUDA_CHECK(cudaMemcpyAsync(d_frame, frame, FRAME_BYTES, cudaMemcpyHostToDevice, stream));
        invert<<<PIXELS / 256, 256, 0, stream>>>(d_frame);
        CUDA_CHECK(cudaMemcpyAsync(frame, d_frame, FRAME_BYTES, cudaMemcpyDeviceToHost, stream));
    }
    for (int s = 0; s < 3; s++) CUDA_CHECK(cudaStreamSynchronize(streams[s]));
}

// Adds every frame of a pinned video to d_total. d_buffers holds only two frames.
static void sum_video(const int *video, int *d_total, int *d_buffers, cudaStream_t copy,
                      cudaStream_t compute) {
    cudaEvent_t filled[2], consumed[2];
    for (int b = 0; b < 2; b++) {
        CUDA_CHECK(cudaEventCreate(&filled[b]));
        CUDA_CHECK(cudaEventCreate(&consumed[b]));
    }
    for (int f = 0; f < FRAME_COUNT; f++) {
        int b = f % 2, *d_frame = d_buffers + b * PIXELS;
        const int *frame = video + f * PIXELS;
        if (f >= 2) CUDA_CHECK(cudaStreamWaitEvent(copy, consumed[b])); // Write after read.
        CUDA_CHECK(cudaMemcpyAsync(d_frame, frame, FRAME_BYTES, cudaMemcpyHostToDevice, copy));
        CUDA_CHECK(cudaEventRecord(filled[b], copy));

        CUDA_CHECK(cudaStreamWaitEvent(compute, filled[b])); // Read after write.
        add_frame<<<PIXELS / 256, 256, 0, compute>>>(d_total, d_frame);
        CUDA_CHECK(cudaEventRecord(consumed[b], compute));
    }
    CUDA_CHECK(cudaStreamSynchronize(compute));
    for (int b = 0; b < 2; b++) {
        CUDA_CHECK(cudaEventDestroy(filled[b]));
        CUDA_CHECK(cudaEventDestroy(consumed[b]));
    }
}

int main(void) {
    int *video, *d_video, *d_total;
    cudaStream_t streams[3];
    CUDA_CHECK(cudaMallocHost(&video, FRAME_COUNT * FRAME_BYTES));
    CUDA_CHECK(cudaMalloc(&d_video, FRAME_COUNT * FRAME_BYTES));
    CUDA_CHECK(cudaMalloc(&d_total, FRAME_BYTES));
    CUDA_CHECK(cudaMemset(d_total, 0, FRAME_BYTES));
    for (int s = 0; s < 3; s++) CUDA_CHECK(cudaStreamCreate(&streams[s]));
    for (int i = 0; i < FRAME_COUNT * PIXELS; i++) video[i] = (i + 7) % 251;

    invert_and_add(d_total, d_video, video, streams[0], streams[1]);
    int first_pixel = read_first_pixel(d_total, streams[1]);
    assert(first_pixel == 255 + 7);

    invert_video(video, d_video, streams);
    for (int i = 0; i < FRAME_COUNT * PIXELS; i++) assert(video[i] == 255 - (i + 7) % 251);

    sum_video(video, d_total, d_video, streams[0], streams[1]);
    int total[PIXELS];
    CUDA_CHECK(cudaMemcpy(total, d_total, FRAME_BYTES, cudaMemcpyDeviceToHost));
    for (int i = 0; i < PIXELS; i++) {
        int expected = 255 + (i + 7) % 251;
        for (int f = 0; f < FRAME_COUNT; f++) expected += video[f * PIXELS + i];
        assert(total[i] == expected);
    }

    for (int s = 0; s < 3; s++) CUDA_CHECK(cudaStreamDestroy(streams[s]));
    CUDA_CHECK(cudaFree(d_total));
    CUDA_CHECK(cudaFree(d_video));
    CUDA_CHECK(cudaFreeHost(video));
    puts("All results are correct.");
}
