/**
 * @file graph.h
 * A function's basic blocks, while its branches still hold indexes.
 */
#ifndef GPULAB_SIM_DECODE_GRAPH_H
#define GPULAB_SIM_DECODE_GRAPH_H

#include "sim/machine/program.h"

typedef struct {
    size_t first, end; /**< Its ops. */
    size_t successors[2];
    int successor_count;
    LIST(size_t) predecessors;
} basic_block;

typedef struct {
    LIST(basic_block) blocks; /**< In the order of their ops. */
} graph;

graph graph_build(const function *code);
void graph_free(graph *self);

#endif
