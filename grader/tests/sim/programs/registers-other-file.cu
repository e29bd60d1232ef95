/* A static kernel with the name of one in registers.cu, and fewer registers. */
#define VALUE_COUNT 2
#include "registers.cuh"

int get_other_file_registers() {
    cudaFuncAttributes attributes;
    cudaFuncGetAttributes(&attributes, mix_in_file);
    return attributes.numRegs;
}
