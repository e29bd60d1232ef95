format: 1
title: Profiling and occupancy

tasks:
  - name: diagnose-edges
    title: Diagnose a slow edge detector
    correctness: {ragged: 0, large: 0}
    technique:
      - name: the bottleneck is removed
        points: 7
        # One cost for all three diagnoses, so that the rule does not name the cause.
        measure: &cost >-
          warp_instructions + fp64_flops
          + 4 * (global_load_sectors + global_store_sectors + global_atomics)
          + 4 * (shared_load_wavefronts + shared_store_wavefronts) + 16 * local_requests
        per: outputs
        at_most: 7.5
        unit: cost units per output
        advice: &profile-advice Grade this task with --profile. Find the resource that limits the
          kernel, and then the line that uses it most. The handout defines the cost.
        and:
          - &parallel-blocks
            measure: parallel_blocks
            at_least: 3.5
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
    speed:
      points: 3
      yardstick: copy
      cards:
        H100: {floor: 0.25, target: 0.55}
    hints:
      - Run `gpulab grade 12/diagnose-edges --profile`. Compare each column with the value that the
        handout's table of symptoms calls normal.
      - A warp's load of 32 ints needs 4 sectors. How many does it touch here? The lanes of a warp
        differ in threadIdx.x, so how far apart are their addresses?
      - The accesses are uncoalesced. Take the column from x and the row from y, in the kernel and
        in the grid's dimensions.
    hints_for:
      never-written: If you exchanged the roles of x and y in the kernel, exchange them in the grid
        too.

  - name: diagnose-gram
    title: Diagnose a slow batch of Gram matrices
    correctness: {small: 0, large: 0}
    technique:
      - name: the bottleneck is removed
        points: 7
        measure: *cost
        per: outputs
        at_most: 22
        unit: cost units per output
        advice: *profile-advice
        and:
          - *parallel-blocks
          - *active-lanes
    speed:
      points: 3
      yardstick: copy
      cards:
        H100: {floor: 0.13, target: 0.23}
    hints:
      - Run `gpulab grade 12/diagnose-gram --profile`, and read the line `speed of light`. Which
        resource is nearest to its peak, and which source line uses it?
      - In one iteration over k, the lanes of a warp read one address for the first factor. Which
        addresses do they read for the second, and in which banks are those?
      - Reading a column of the tile is a bank conflict. Pad each row by one element.
    hints_for:
      shared-race: Every thread must have stored its element before any thread reads the tile.

  - name: diagnose-springs
    title: Diagnose a slow simulation
    correctness: {ragged: 0, large: 0}
    technique:
      - name: the bottleneck is removed
        points: 7
        measure: *cost
        per: outputs
        at_most: 12
        unit: cost units per output
        advice: *profile-advice
        and:
          - *parallel-blocks
          - *active-lanes
    speed:
      points: 3
      yardstick: copy
      cards:
        H100: {floor: 0.22, target: 0.52}
    hints:
      - Run `gpulab grade 12/diagnose-springs --profile`, and read the line `speed of light`. Would
        you expect this kernel to use those units at all?
      - Every variable is a float. What is the type of each expression?
      - A constant such as 0.05 is a double, so each operand is converted to double precision and
        the result back. Write 0.05f, and likewise for every other constant.

  - name: spills
    title: Remove local memory and register spills
    correctness: {ragged: 0, large: 0}
    technique:
      - name: the accumulators are in registers
        points: 7
        measure: local_requests
        at_most: 0
        unit: requests to arrays in local memory
        advice: An array is in registers only if every index is a compile-time constant. Give each
          loop over it constant bounds, and unroll it.
        and:
          - measure: spill_store_bytes
            at_most: 16
            unit: bytes of spill stores
            advice: More values are live than a thread has registers. The 65,536 registers of an SM
              must suffice for a whole block, so allow more per thread, or keep fewer values live.
          - measure: >-
              global_load_bytes + global_store_bytes + shared_load_bytes
              + 4 * (global_atomics + shared_atomics)
            per: array_bytes
            at_most: 5
            unit: bytes accessed in global and shared memory per byte of the two arrays
            advice: Accumulate in registers, and use each sample that you load for many powers.
          - *parallel-blocks
          - *active-lanes
    speed:
      points: 3
      yardstick: fma
      cards:
        H100: {floor: 0.1, target: 0.2}
    hints:
      - There are two causes, and the first hides the second. Run `gpulab grade 12/spills --profile`,
        and read the column `local` and the bytes of spill stores.
      - Loop to MAX_POWER_COUNT, with `#pragma unroll`, in both loops over k. Put the test
        `k < power_count` around the store.
      - A block of 1024 threads leaves each 65,536 / 1024 = 64 registers, and the accumulators alone
        need 80. Use blocks of 128 or 256.
    hints_for:
      out-of-bounds: "`sums` has only power_count rows, however many powers you compute."
      launch-config: The registers of a block are its threads times the registers per thread, and
        may not exceed 65,536.

  - name: more-warps
    title: Hide latency with more warps
    correctness: {ragged: 0, large: 0}
    technique:
      - name: enough warps are resident
        points: 7
        measure: 100 * achieved_occupancy
        at_least: 70
        unit: percent achieved occupancy
        advice: An SM holds 64 warps, if its shared memory and registers suffice for their blocks.
          The grid must also have enough blocks to fill every SM.
        and:
          - measure: global_atomics
            per: labels
            at_most: 0.8
            unit: global atomics per label
            advice: Keep each block's private bins in shared memory, and let it count many labels.
          - *parallel-blocks
          - *active-lanes
    speed:
      points: 3
      yardstick: copy
      cards:
        H100: {floor: 0.15, target: 0.44}
    hints:
      - Run `gpulab grade 12/more-warps --profile`, and read the line `occupancy`. One cause limits
        the theoretical occupancy, and another keeps the achieved occupancy below it.
      - Each block reserves 48,000 bytes of shared memory and uses 400. Size the array at the
        launch, or let more warps share it. Then count the blocks that all the SMs can hold.
      - Declare `extern __shared__ int bins[]`, and pass bin_count * sizeof(int) as the third launch
        parameter. Launch sm_count times the result of
        cudaOccupancyMaxActiveBlocksPerMultiprocessor blocks.
    hints_for:
      out-of-bounds: The size of dynamic shared memory is in bytes, and bin_count can be as large as
        MAX_BIN_COUNT.

  - name: more-work
    title: Hide latency with more work for each thread
    correctness: {ragged: 0, large: 0}
    technique:
      - name: several loads are in flight
        points: 7
        measure: input_bytes / 32
        per: global_load_stalls
        at_least: 28
        unit: bytes in flight per thread
        advice: Issue a batch of independent loads before the first store. Without `__restrict__`,
          the compiler cannot move a load above a store.
        and:
          - measure: 32 * (global_load_sectors + global_store_sectors)
            per: 2 * input_bytes
            at_most: 2.2
            unit: times the minimum number of sectors
            advice: In each load and store of a batch, consecutive threads should access consecutive
              addresses. Space one thread's elements a block or a grid apart.
          - measure: parallel_blocks
            at_least: 12
            unit: of the 16 blocks effectively working in parallel
            advice: The grid is small, so every block must do an equal part of the work.
    speed:
      points: 3
      yardstick: copy
      cards:
        H100: {floor: 0.3, target: 0.65}
    hints:
      - Run `gpulab grade 12/more-work --profile`, and compare the columns `loads` and `stalls`. What
        keeps the second load of a thread from starting before its first has arrived?
      - In each iteration, load 8 or 16 elements into an array with an unrolled loop. Then convert
        and store them in a second unrolled loop.
      - Element k of a batch is i + k * thread_count. Run the batched loop while the batch's last
        element is below n, and finish with the skeleton's loop.
    hints_for:
      out-of-bounds: The last batch can be incomplete. Test each element's index, or leave that
        batch to a second loop.
      misaligned: A 16-byte access needs an element index that is a multiple of 4.
      never-written: Handle the elements that remain after the last whole batch or vector.
