# shellcheck shell=bash
# Grades answers to labs/01-mock on a mock GPU, which is the simulator with a small GPU's limits.
# shellcheck source=grader/tests/grade/answers.sh
source "$(dirname "${BASH_SOURCE[0]}")/answers.sh"

# Makes a copy of gpulab whose toolkit has the mock runtime, and whose course is the mock lab.
install_mock_gpu() {
    local -r sources=$ROOT/grader/tests/grade
    local -a compiler
    copy_gpulab kit
    read -ra compiler <kit/settings/cc || true
    mkdir -p toolkit/{include,lib} labs
    ln -s "$(realpath "${GPULAB%/*}/../settings/cuda-include")"/* toolkit/include
    ln -sfn "$PWD/toolkit/include" kit/settings/cuda-include
    compiler+=(-std=gnu2x -D_GNU_SOURCE -shared -fPIC -isystem toolkit/include)
    "${compiler[@]}" "$sources/mock_gpu/driver.c" -o toolkit/lib/libcuda.so.1
    "${compiler[@]}" "$sources/mock_gpu/runtime.c" -o toolkit/lib/libcudart.so \
        "-Wl,--no-as-needed,-Bsymbolic,-rpath,$PWD/kit/lib" kit/lib/libgpulab-sim.so
    cp -r "$sources/labs/01-mock" labs
    cp "$ROOT/labs/common.h" labs/01-mock
    export GPULAB=$PWD/kit/bin/gpulab GPULAB_ROOT=$PWD LD_LIBRARY_PATH=$PWD/toolkit/lib
}

# grade_on_mock_gpu BODY: grades an answer whose invert() has this body, into result.json.
grade_on_mock_gpu() {
    mkdir -p work
    cat >work/invert.cu <<END
#include "lab.h"
__global__ void kernel(const unsigned *in, unsigned *out, int n, int skipped_index = -1) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        if (i != skipped_index) out[i] = ~in[i];
}
void invert(const unsigned *in, unsigned *out, int n) {
    int has_concurrent_access;
    cudaDeviceGetAttribute(&has_concurrent_access, cudaDevAttrConcurrentManagedAccess, 0);
    [[maybe_unused]] bool on_gpu = !has_concurrent_access, is_timed = n == TIMED_COUNT;
    $1
}
END
    rm -f result.json
    "$GPULAB" grade 01/invert --from work --backend gpu --seed 1 --fresh --json result.json \
        >out 2>&1 || [[ -e result.json ]] || fail "$(<out)"
}
