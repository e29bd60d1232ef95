format: 1
title: Applications

tasks:
  - name: nbody
    title: One step of an N-body simulation
    seconds: 30
    correctness:
      few: 2
      ragged: 2
      whole-tiles: 1
    technique:
      - name: bodies are tiled
        points: 1
        measure: global_load_bytes
        per: pairs
        at_most: 1
        unit: bytes of global loads per pair
        advice: Every thread needs every body. Let a block load a tile of them once, into shared
          memory.
        and:
          - &several-blocks
            measure: parallel_blocks
            at_least: 1.2
            unit: blocks effectively working in parallel
            advice: A block runs on one streaming multiprocessor (SM), and here very few blocks
              execute most of the instructions. Partition the data among many blocks.
          - &active-lanes
            measure: thread_instructions
            per: warp_instructions
            at_least: 8
            unit: active threads per warp on average
            advice: A warp executes 32 threads together, and here most of them are inactive. Use
              blocks of 128 to 512 threads, and give every thread part of the work.
      - name: single precision
        points: 1
        measure: fp64_flops
        per: pairs
        at_most: 0.1
        unit: double-precision operations per pair
        advice: A constant such as 1.0 or 1.5 is a double, and promotes the arithmetic around it to
          double precision. Write 1.0F, and use the functions whose names end in f.
        and:
          - *several-blocks
          - *active-lanes
    speed:
      points: 3
      yardstick: fma
      cards:
        H100: {floor: 0.1, target: 0.41}
    hints:
      - Make it correct first with no tile. Each thread loops over all n bodies and keeps its three
        accumulators in registers. A body's force on itself is zero, so it needs no special case.
      - For the tile, each thread loads one body into shared memory, the block passes a barrier,
        every thread reads the whole tile, and the block passes a second barrier. A thread with no
        body of its own must still load, and reach both barriers.
      - Fill the end of the last tile with bodies of mass 0. With r = rsqrtf(d.d +
        SOFTENING_SQUARED), one term is other.mass * r * r * r * d.
    hints_for:
      slow: The kernel is compute-bound, so count the instructions per pair. Use one rsqrtf, and no
        sqrtf, powf or division.
      uninitialised: Set all four fields to zero in a padding slot of the tile, and in the body of a
        thread past the end. Zero mass times an uninitialized position can still be NaN.
      shared-race: A tile needs two barriers, one after it is filled and one before it is refilled.

  - name: coulomb
    title: An electrostatic potential map
    correctness:
      small: 2
      ragged: 2
      wide: 1
    technique:
      - name: thread coarsening
        points: 2
        measure: fp32_flops + fp64_flops
        per: pairs
        at_most: 9.9
        unit: floating-point operations per atom-point pair
        advice: Give each thread four or more points of one row, and compute dy * dy + dz * dz once
          for them all. Points past the map's edge cost as much, so keep the part of a row that a
          block covers well below 4096 points. So does the padding of a tile of atoms, so stop at
          atom_count.
        and:
          - measure: 32 * global_store_sectors
            per: global_store_bytes
            at_most: 1.25
            unit: bytes of sectors per byte stored
            advice: Consecutive threads should store consecutive points, so put one thread's points
              a block's width apart.
          - measure: global_load_bytes + shared_load_bytes + constant_load_bytes + 128 * shuffles +
              global_store_bytes + 8 * (global_atomics + shared_atomics)
            per: pairs
            at_most: 5.9
            unit: bytes accessed per atom-point pair
            advice: Give each thread four or more points, with their accumulators in registers. Copy
              each atom to a local variable once for all of them, and store each sum once.
          - &parallel-blocks
            measure: parallel_blocks
            at_least: 2.5
            unit: blocks effectively working in parallel
            advice: A block runs on one streaming multiprocessor (SM), and here very few blocks
              execute most of the instructions. Partition the data among many blocks.
          - *active-lanes
    speed:
      points: 3
      yardstick: fma
      cards:
        H100: {floor: 0.1, target: 0.4}
    hints:
      - Use a gather, not a scatter. A thread owns a point and loops over the atoms, so it needs no
        atomics and writes once.
      - Points of one row have the same dy and dz from an atom. Keep a small array of accumulators,
        with a constant size, so that it stays in registers.
      - With POINTS accumulators per thread, the first column is blockIdx.x * blockDim.x * POINTS +
        threadIdx.x, and point k lies k * blockDim.x further on. Test each against the width when
        you store it, and divide the grid's width by POINTS.
    hints_for:
      slow: Multiply by rsqrtf, in place of dividing by sqrtf, and give each thread eight points.

  - name: managed
    title: A first port, with managed memory
    kernels: optional
    correctness:
      ragged: 0
      photo: 0
    errors: [leak]
    technique:
      - name: the slowest stage runs on the GPU
        points: 10
        measure: thread_instructions
        per: pixels
        at_least: 160
        unit: GPU thread instructions per pixel
        advice: Most of the work is still on the CPU. Profile the program, and port the stage that
          takes longest.
        and:
          - measure: h2d_bytes + d2h_bytes + d2d_bytes
            per: pixels
            at_most: 0.5
            unit: bytes copied per pixel
            advice: Both the CPU and the GPU can use managed memory, so no image needs a cudaMemcpy.
          - &whole-image
            measure: global_store_bytes
            per: pixels
            at_least: 1
            unit: bytes stored by kernels per pixel
            advice: Run the stage on the GPU for the whole image, with a thread for each pixel.
          - *parallel-blocks
          - *active-lanes
    hints:
      - The stage's two loops become a two-dimensional grid, as in lab 02. A kernel can call the
        functions that develop.h marks ANYWHERE.
      - The kernel writes `smooth` and the CPU reads it, so it must come from cudaMallocManaged, and
        be freed with cudaFree.
      - Launch a thread for each pixel that stores denoise_pixel(photo, width, height, x, y). Call
        cudaDeviceSynchronize() before sharpen().
    hints_for:
      stream-race: A launch is asynchronous. Synchronize before the CPU reads the kernel's results.
      crash: Memory from cudaMallocManaged must be freed with cudaFree, not free.

  - name: capstone
    title: An end-to-end port
    kernels: optional
    correctness:
      ragged: 0
      photo: 0
    technique:
      - name: the filters run on the GPU
        points: 2
        measure: thread_instructions
        per: pixels
        at_least: 160
        unit: GPU thread instructions per pixel
        advice: Most of the work is still on the CPU. Start with the stage that takes longest.
        and:
          - *whole-image
          - *parallel-blocks
          - *active-lanes
      - name: the image stays on the GPU
        points: 3
        measure: shared_atomics + global_atomics
        per: pixels
        at_least: 0.1
        unit: atomics per pixel
        advice: Count every pixel on the GPU too, with atomics, so that only the counts need to be
          copied back.
        and:
          - measure: h2d_bytes + d2h_bytes + mapped_bytes + managed_bytes
            per: pixels
            at_most: 2.5
            unit: bytes transferred between host and device per pixel
            advice: Copy the photograph in once, and the result out once. Keep the images between
              the stages in `scratch`. Pinned or managed memory that a kernel uses counts too.
          - *parallel-blocks
          - *active-lanes
    speed:
      points: 5
      yardstick: transfer
      cards:
        # Hosts differ in how well two copies overlap. This suits the one with the best yardstick.
        H100: {floor: 0.01, target: 0.25}
    hints:
      - Partition `scratch` into three images. Copy the photograph into the first, denoise it into
        the second, and sharpen that into the third. Copy that back, finish on the CPU, and grade.
      - Counting levels is a histogram. Keep the 256 counts in a __device__ array, which
        cudaMemcpyToSymbol and cudaMemcpyFromSymbol reach. It keeps its values between calls, so
        clear it in each.
      - build_curve can stay on the CPU. Fetch the counts, build the curve, send it to a second
        __device__ array, and apply it in a kernel before the one copy back.
    hints_for:
      slow: Time each stage again, since the slowest has changed. Does each block count into
        privatized bins in shared memory, over some thousands of pixels? Is there a cudaMalloc in
        the call?
      host-pointer: Kernels use a __device__ array by its name, so do not pass it to them. A host
        array must be copied to the device first.
      global-race: A filter reads its neighbours, so it cannot write to the image that it reads.
