// A mock libcuda.so.1, with the functions that gpulab calls to find a GPU.
#include <stdio.h>
#include <string.h>

int cuInit(unsigned) {
    return 0;
}

int cuDriverGetVersion(int *version) {
    *version = 99000;
    return 0;
}

int cuDeviceGetName(char *name, int size, int) {
    snprintf(name, size, "Mock GPU");
    return 0;
}

int cuDeviceGetUuid(unsigned char *uuid, int) {
    memset(uuid, 0x5a, 16);
    return 0;
}

// The compute capability is 8.0.
int cuDeviceGetAttribute(int *value, int attribute, int) {
    constexpr int ATTRIBUTE_MAJOR = 75;
    *value = attribute == ATTRIBUTE_MAJOR ? 8 : 0;
    return 0;
}
