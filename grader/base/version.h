/** @file version.h gpulab's version. */
#ifndef GPULAB_VERSION_H
#define GPULAB_VERSION_H

/** Printed by `gpulab --version` and recorded in results. */
#define GPULAB_VERSION "0.4.1"

#endif
