#include "sim/runtime/clusters.h"

#include <string.h>

static bool is_set(dim3 shape) {
    return shape.x || shape.y || shape.z;
}

dim3 clusters_get_requested_shape(const cudaLaunchConfig_t *config) {
    dim3 shape = {};
    for (unsigned i = 0; i < config->numAttrs; i++) {
        const cudaLaunchAttributeValue *value = &config->attrs[i].val;
        if (config->attrs[i].id == cudaLaunchAttributeClusterDimension)
            shape = (dim3){value->clusterDim.x, value->clusterDim.y, value->clusterDim.z};
    }
    return shape;
}

dim3 clusters_get_shape(const modules_kernel *kernel, dim3 requested) {
    const uint32_t *required = kernel->required_cluster;
    return is_set(requested) ? requested : (dim3){required[0], required[1], required[2]};
}

size_t clusters_get_max_blocks(const modules_kernel *kernel, const device_parameters *parameters) {
    if (parameters->architecture < HOPPER_ARCHITECTURE) return 0;
    size_t limit =
        kernel->allows_large_clusters ? HOPPER_CLUSTER_BLOCKS_OPT_IN : HOPPER_CLUSTER_BLOCKS;
    uint32_t bound = exec_get_kernel_info(kernel->code)->max_cluster_blocks;
    return bound ? MIN(bound, limit) : limit;
}

char *clusters_find_problem(const modules_kernel *kernel, const device_parameters *parameters,
                            dim3 grid, dim3 requested) {
    dim3 shape = clusters_get_shape(kernel, requested);
    dim3 required = clusters_get_shape(kernel, (dim3){});
    if (!is_set(shape))
        return exec_get_kernel_info(kernel->code)->requires_cluster
                   ? sim_format("it requires a cluster, and the launch gives no shape")
                   : nullptr;
    if (kernel->architecture < HOPPER_ARCHITECTURE)
        return sim_format("clusters need code that is compiled with -arch=sm_90 or sm_90a");
    if (is_set(required) && memcmp(&shape, &required, sizeof shape) != 0)
        return sim_format(
            "its cluster of %u x %u x %u blocks is not the %u x %u x %u that it requires", shape.x,
            shape.y, shape.z, required.x, required.y, required.z);
    size_t limit = clusters_get_max_blocks(kernel, parameters);
    double block_count = (double)shape.x * shape.y * shape.z;
    if (block_count < 1 || block_count > (double)limit)
        return sim_format("its cluster of %u x %u x %u blocks must have from 1 to %zu", shape.x,
                          shape.y, shape.z, limit);
    if (grid.x % shape.x || grid.y % shape.y || grid.z % shape.z)
        return sim_format("its grid of %u x %u x %u blocks is not a multiple of its cluster of "
                          "%u x %u x %u",
                          grid.x, grid.y, grid.z, shape.x, shape.y, shape.z);
    return nullptr;
}
