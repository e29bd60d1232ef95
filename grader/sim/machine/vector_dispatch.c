/* Selects the widest set of vector instructions that the processor supports. */
#include "sim/machine/vector/vector.h"

#include <stdlib.h>
#include <string.h>

extern const vector_set vector_portable, vector_avx2, vector_avx512;

const vector_set *vector = &vector_portable;

#ifdef __x86_64__
__attribute__((constructor)) static void select_vector_set(void) {
    const char *requested = getenv(VECTOR_ENV);
    __builtin_cpu_init();
    if ((requested && !strcmp(requested, "portable")) || !__builtin_cpu_supports("avx2") ||
        !__builtin_cpu_supports("fma") || !__builtin_cpu_supports("f16c") ||
        !__builtin_cpu_supports("bmi2"))
        return;
    vector = &vector_avx2;
    if ((!requested || strcmp(requested, "avx2") != 0) && __builtin_cpu_supports("avx512vl") &&
        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq"))
        vector = &vector_avx512;
}
#endif
