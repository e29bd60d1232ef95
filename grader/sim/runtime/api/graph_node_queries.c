/* The API that reads the parameters and attributes of a graph's nodes. */
#include "sim/machine/arena.h"
#include "sim/runtime/call.h"
#include "sim/runtime/graphs/graph.h"

/* Defines a function that stores `value`, which may use `work`, if the node has the type. */
#define DEFINE_QUERY(name, node_type, output_type, value)                                          \
    static cudaError_t query_##name(const graph_work *work, typeof(output_type) *output) {         \
        return work ? SET_OUTPUT(output, value) : cudaErrorInvalidValue;                           \
    }                                                                                              \
    cudaError_t cudaGraph##name(cudaGraphNode_t node, typeof(output_type) *output) {               \
        return CALL(query_##name(find_work(node, cudaGraphNodeType##node_type), output));          \
    }

static graph_work *find_work(cudaGraphNode_t handle, enum cudaGraphNodeType type) {
    graph_node *node = graph_find_node(handle);
    return node && node->work.type == type ? &node->work : nullptr;
}

static struct cudaKernelNodeParams get_kernel_parameters(const stream_command *command) {
    if (command->kind != COMMAND_LAUNCH)
        shutdown_exit_unsupported("the kernel parameters of a library's graph node");
    const launch_command *launch = &command->launch;
    return (struct cudaKernelNodeParams){.func = (void *)launch->kernel->function,
                                         .gridDim = launch->grid,
                                         .blockDim = launch->block,
                                         .sharedMemBytes = (unsigned)launch->shared_bytes,
                                         .kernelParams = launch->arguments};
}

static struct cudaPitchedPtr get_pitched_pointer(const copy_region *region) {
    return (struct cudaPitchedPtr){(void *)region->pointer, region->pitch, region->extent.width,
                                   region->slice_rows};
}

static struct cudaMemcpy3DParms get_copy_parameters(const copy_command *copy) {
    return (struct cudaMemcpy3DParms){.srcPtr = get_pitched_pointer(&copy->source),
                                      .dstPtr = get_pitched_pointer(&copy->destination),
                                      .extent = copy->source.extent,
                                      .kind = copy->direction};
}

static struct cudaMemsetParams get_memset_parameters(const memset_command *fill) {
    size_t element_bytes = MAX(fill->element_bytes, 1);
    return (struct cudaMemsetParams){.dst = (void *)fill->destination.pointer,
                                     .pitch = fill->destination.pitch,
                                     .value = (unsigned)fill->value,
                                     .elementSize = (unsigned)element_bytes,
                                     .width = fill->destination.extent.width / element_bytes,
                                     .height = fill->destination.extent.height};
}

static struct cudaMemAllocNodeParams get_allocation_parameters(const allocation *buffer) {
    return (struct cudaMemAllocNodeParams){
        .poolProps = {.allocType = cudaMemAllocationTypePinned,
                      .location = {.type = cudaMemLocationTypeDevice, .id = buffer->device}},
        .bytesize = buffer->size,
        .dptr = address_to_pointer(buffer->base)};
}

static struct cudaHostNodeParams get_host_parameters(const host_function_command *call) {
    return (struct cudaHostNodeParams){.fn = call->function, .userData = call->data};
}

DEFINE_QUERY(KernelNodeGetParams, Kernel, struct cudaKernelNodeParams,
             get_kernel_parameters(&work->command))
DEFINE_QUERY(MemcpyNodeGetParams, Memcpy, struct cudaMemcpy3DParms,
             get_copy_parameters(&work->command.copy))
DEFINE_QUERY(MemsetNodeGetParams, Memset, struct cudaMemsetParams,
             get_memset_parameters(&work->command.memset))
DEFINE_QUERY(HostNodeGetParams, Host, struct cudaHostNodeParams,
             get_host_parameters(&work->command.host_function))
DEFINE_QUERY(MemAllocNodeGetParams, MemAlloc, struct cudaMemAllocNodeParams,
             get_allocation_parameters(work->command.pool.buffer))
DEFINE_QUERY(ChildGraphNodeGetGraph, Graph, cudaGraph_t, work->bodies.items[0]->handle)
DEFINE_QUERY(EventRecordNodeGetEvent, EventRecord, cudaEvent_t, work->command.event.handle)
DEFINE_QUERY(EventWaitNodeGetEvent, WaitEvent, cudaEvent_t, work->command.event.handle)

static cudaError_t get_freed_pointer(const graph_work *work, void **pointer) {
    return work ? SET_OUTPUT(pointer, address_to_pointer(work->command.pool.buffer->base))
                : cudaErrorInvalidValue;
}

cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void *pointer) {
    return CALL(get_freed_pointer(find_work(node, cudaGraphNodeTypeMemFree), (void **)pointer));
}

/* The other attributes are hints, as they are for a launch. */
static cudaError_t set_attribute(graph_work *work, cudaKernelNodeAttrID attribute,
                                 const cudaKernelNodeAttrValue *value) {
    if (!work || !value) return cudaErrorInvalidValue;
    if (attribute == cudaLaunchAttributeClusterDimension && work->command.kind == COMMAND_LAUNCH)
        work->command.launch.cluster =
            (dim3){value->clusterDim.x, value->clusterDim.y, value->clusterDim.z};
    if (attribute == cudaLaunchAttributeCooperative && work->command.kind == COMMAND_LAUNCH)
        work->command.launch.is_cooperative = value->cooperative;
    return cudaSuccess;
}

cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID attribute,
                                            const cudaKernelNodeAttrValue *value) {
    return CALL(set_attribute(find_work(node, cudaGraphNodeTypeKernel), attribute, value));
}
