// Repeats a launch with a finding until the file `stop` exists, and then makes another finding.
#include <cstdio>
#include <unistd.h>

__global__ void write_one_element(int *values) {
    values[0] = threadIdx.x;
}

int main() {
    int *values;
    cudaMalloc(&values, sizeof *values);
    printf("no newline");
    fflush(stdout);
    do {
        write_one_element<<<3, 32>>>(values);
        cudaDeviceSynchronize();
        usleep(10000);
    } while (access("stop", F_OK) != 0);
    cudaFree(values);
    cudaFree(values);
}
