/* Records the fixture. With no argument it prints the PTX of every case; given the cubin that ptxas
   makes of that, it runs the cases on the GPU and prints the fixture. */
#include "tests/isa/cases.h"

#include <cuda.h>
#include <stdlib.h>

typedef struct {
    CUmodule module;
    CUdeviceptr inputs, outputs;
} session;

static case_row inputs[CASE_INPUTS], outputs[CASE_OUTPUTS];

static void check_result(CUresult result, const char *operation) {
    if (result == CUDA_SUCCESS) return;
    fprintf(stderr, "%s: CUDA error %d\n", operation, (int)result);
    exit(EXIT_FAILURE);
}

static void print_kernel(const test_case *self, void *stream) {
    fputs(self->kernel, stream);
}

static void record_case(const test_case *self, void *context) {
    session *gpu = context;
    char name[32];
    CUfunction kernel;
    snprintf(name, sizeof name, "case_%d", self->number);
    case_fill(self, inputs);
    check_result(cuModuleGetFunction(&kernel, gpu->module, name), name);
    check_result(cuMemcpyHtoD(gpu->inputs, inputs, sizeof inputs), name);
    check_result(cuMemsetD8(gpu->outputs, 0, sizeof outputs), name);
    check_result(cuLaunchKernel(kernel, self->threads / CASE_BLOCK, 1, 1, CASE_BLOCK, 1, 1, 0,
                                nullptr, (void *[]){&gpu->inputs, &gpu->outputs}, nullptr),
                 self->mnemonic);
    check_result(cuMemcpyDtoH(outputs, gpu->outputs, sizeof outputs), self->mnemonic);
    case_record(self, outputs, stdout);
}

static void record_fixture(const char *cubin) {
    session gpu;
    CUdevice device;
    CUcontext context;
    char name[128];
    check_result(cuInit(0), "starting CUDA");
    check_result(cuDeviceGet(&device, 0), "finding a GPU");
    check_result(cuDeviceGetName(name, sizeof name, device), "naming the GPU");
    check_result(cuDevicePrimaryCtxRetain(&context, device), "opening the GPU");
    check_result(cuCtxSetCurrent(context), "opening the GPU");
    check_result(cuModuleLoad(&gpu.module, cubin), cubin);
    check_result(cuMemAlloc(&gpu.inputs, sizeof inputs), "allocating");
    check_result(cuMemAlloc(&gpu.outputs, sizeof outputs), "allocating");
    printf("# Recorded by `make isa-fixture` on an %s, with CUDA %d.%d.\n", name,
           CUDA_VERSION / 1000, CUDA_VERSION % 1000 / 10);
    case_visit_all(record_case, &gpu);
}

int main(int count, char **arguments) {
    if (count > 1) {
        record_fixture(arguments[1]);
    } else {
        fputs(case_module_header, stdout);
        case_visit_all(print_kernel, stdout);
    }
    return fflush(stdout) ? EXIT_FAILURE : EXIT_SUCCESS;
}
