format: 1
title: Hopper

tasks:
  - name: cluster-histogram
    title: A histogram in distributed shared memory
    architecture: sm_90a
    seconds: 60 # A correct answer with a thread for each value zeroes and merges 35 million bins.
    kernels: optional # cudaMemset writes most bins of a small case, so the test checks this itself.
    correctness: {small: 1, large: 1, skewed: 1, sparse: 1}
    technique:
      - name: bins in distributed shared memory
        points: 6
        measure: remote_shared_bytes
        per: values
        at_least: 1
        unit: bytes of other blocks' shared memory accessed per value
        advice: Divide the bins among the blocks of a cluster, and count each value in the shared
          memory of the block that owns its bin.
        and:
          - measure: global_atomics
            per: values
            at_most: 0.25
            unit: global atomics per value
            advice: Count in shared memory, and merge only the nonzero bins into global memory. Each
              cluster merges separately, so give each many values.
          - measure: parallel_blocks
            at_least: 1.5
            unit: blocks effectively working in parallel
            advice: One block executes most of the instructions. Partition the values among all
              blocks of the grid.
          - &active-lanes
            measure: thread_instructions
            per: warp_instructions
            at_least: 8
            unit: active threads per warp on average
            advice: Most lanes of each warp are inactive. Partition the work among all threads of
              the block.
    hints:
      - Start from the histogram of lab 03. Its three phases stay the same, but the private copy of
        the bins now belongs to a cluster, and the barriers between the phases span the cluster.
      - With clusters of 8, each block holds 8192 bins, which is 32 KiB. The block of rank
        value / 8192 owns a value's bin, at index value % 8192.
      - Zero the bins and call cluster.sync(). In a grid-stride loop, call atomicAdd on an element
        of cluster.map_shared_rank(counts, rank). Call cluster.sync() again, and add each nonzero
        count to bins[cluster.block_rank() * 8192 + i].
    hints_for:
      shared-race: __syncthreads() orders the threads of one block only. Both barriers must be
        cluster.sync(), since other blocks update this block's bins.
      out-of-bounds: map_shared_rank takes a rank within the cluster, not blockIdx.x. The index into
        the result is relative to that block's bins.
      timeout: Each cluster zeroes and merges all 65,536 bins. Launch about 16 clusters whatever n
        is, and count in a grid-stride loop.

  - name: tensor-copy
    title: A stencil with a tensor copy
    architecture: sm_90a
    correctness: {small: 2, ragged: 2, large: 1}
    technique:
      - name: the TMA loads the tiles
        points: 5
        measure: &tensor-copy-percent 100 * tensor_copy_bytes
        per: input_bytes
        at_least: 100
        unit: &tensor-copy-unit percent of the input's size moved by tensor copies
        advice: Load each tile and its halo with tma_load_2d.
        and:
          - &few-ordinary-loads
            measure: 100 * global_load_bytes
            per: input_bytes
            at_most: 25
            unit: percent of the input's size read by ordinary loads
            advice: Read the input from the boxes in shared memory, and not from global memory.
          - &parallel-blocks
            measure: parallel_blocks
            at_least: 1.5
            unit: blocks effectively working in parallel
            advice: A block runs on one streaming multiprocessor (SM), and here very few blocks
              execute most of the instructions. Partition the data among many blocks.
          - *active-lanes
    hints:
      - A box may start at negative coordinates, and may extend past the matrix. The TMA fills those
        elements with zeros, which is what the contract requires, so the loads need no bounds check.
      - A box must start at a multiple of 16 bytes in its row, and its width must be such a multiple
        too. So load 4 extra columns on each side, though you use only one.
      - For a tile of 32 by 32 at (top, left), load a box of 34 rows and 40 columns from
        (top - 1, left - 4). The element for output (y, x) of the tile is box[y + 1][x + 4].
    hints_for:
      hang: &byte-count-hint The barrier's phase never completes. Expect the bytes of the whole box,
        including elements outside the matrix, and make exactly as many arrivals as mbarrier_init
        specified.
      shared-race: Every thread that reads the box must call mbarrier_wait first, and a
        __syncthreads() must separate that call from mbarrier_init.
      misaligned: Declare the box __align__(128), and start it at a column that is a multiple of 4.

  - name: fix-pipeline
    title: Fix the hazards of a producer-consumer pipeline
    architecture: sm_90a
    correctness: {short: 2, ragged: 2, tall: 3}
    technique:
      - name: the pipeline is kept
        points: 3
        measure: *tensor-copy-percent
        per: input_bytes
        at_least: 100
        unit: *tensor-copy-unit
        advice: Keep the producer's tensor copies.
        and:
          - *few-ordinary-loads
          - measure: 32 * barriers
            per: threads
            at_most: 4
            unit: block-wide barriers per warp
            advice: A __syncthreads() in the loop makes the producer wait for the consumers at every
              tile. Synchronize the stages with the full and empty barriers only.
          - measure: shared_bytes
            at_least: 16384
            unit: bytes of shared memory per block
            advice: Keep at least two stages, so that one is filled while another is read.
          - *parallel-blocks
    hints:
      - Check three orderings. Is each barrier initialized before any thread uses it? Is a stage
        full before it is read? Has it been read before it is refilled?
      - Follow stage 0 through tiles 0 and 4. Which phase of its full barrier does each belong to,
        and when may the producer start to load tile 4?
      - Put __syncthreads() after the initialization. Wait for parity tile / STAGE_COUNT % 2. Arrive
        at the empty barrier after the loop that reads the stage.
    hints_for:
      shared-race: A consumer must read a stage after it has waited for the phase of this pass
        through the ring, and before it arrives at the empty barrier.
      hang: A wait names a phase by its parity. On pass p through the ring, a consumer waits for
        p % 2, and the producer for the previous pass. A consumer's wrong parity can make the
        producer hang, since the consumer then releases stages too early.

  - name: wgmma-tile
    title: One wgmma tile
    architecture: sm_90a
    correctness: {single: 3, batch: 3}
    technique:
      - name: use of wgmma
        points: 4
        measure: &wgmma-percent 100 * wgmma_flops
        per: flops
        at_least: 100
        unit: &wgmma-unit percent of the required FLOPs run by wgmma
        advice: Compute the matrix multiplication with wgmma_multiply.
        and:
          - &few-scalar-flops
            measure: 100 * (fp16_flops + fp32_flops + fp64_flops)
            per: flops
            at_most: 25
            unit: percent of the required FLOPs run outside tensor cores
            advice: Let wgmma compute the whole matrix multiplication, with no scalar loop over k.
    hints:
      - D has 64 by 128 elements, so each of the 128 threads holds 64 accumulators. One wgmma adds
        16 terms, so you need four, between wgmma_fence and wgmma_commit.
      - B is row-major, which is N-major. A step along k moves 16 columns in A, but 16 rows in B.
        B's descriptor also needs the distance in bytes between its two boxes.
      - For i = 0, 16, 32 and 48, pass wgmma_make_descriptor(&tiles.a[0][i]) and
        wgmma_make_descriptor(&tiles.b[0][i][0], sizeof tiles.b[0]) to
        wgmma_multiply<WGMMA_N_MAJOR>. After wgmma_wait, accumulator j belongs at wgmma_get_row(j)
        and wgmma_get_column(j).
    hints_for:
      wrong-answer: If only columns 64 to 127 are wrong, B's descriptor lacks its box_stride. If all
        are, check B's layout, and that the accumulators start at zero.

  - name: gemm
    title: A warp-specialized GEMM
    architecture: sm_90a
    seconds: 30
    correctness: {small: 1, ragged: 1, long-k: 1, full-tiles: 1}
    technique:
      - name: tensor copies feed wgmma
        points: 1
        measure: *wgmma-percent
        per: flops
        at_least: 100
        unit: *wgmma-unit
        advice: Compute the matrix multiplication with wgmma_multiply.
        and:
          - *few-scalar-flops
          - measure: *tensor-copy-percent
            per: input_bytes
            at_least: 100
            unit: *tensor-copy-unit
            advice: Load the tiles of A and B with tma_load_2d.
          - *parallel-blocks
      - name: no block-wide barrier in the main loop
        points: 1
        group: long-k
        measure: 32 * barriers
        per: threads
        at_most: 24
        unit: block-wide barriers per warp
        advice: A __syncthreads() at each step along k keeps the loads and the multiplications in
          lockstep. Use a producer warp, with a full and an empty barrier for each stage.
        and:
          - measure: *tensor-copy-percent
            per: input_bytes
            group: long-k
            at_least: 100
            unit: *tensor-copy-unit
            advice: Let a producer warp load the tiles of A and B with tma_load_2d.
    speed:
      points: 4
      yardstick: hgemm
      ceiling: 1.5
      cards:
        H100: {floor: 0.3, target: 0.72}
    hints:
      - Combine the last two tasks. The producer and the barriers are those of fix-pipeline, and a
        consumer's step is your answer to wgmma-tile. The TMA's zeros handle the edges of A and B.
      - Give a block 128 by 256 outputs, in two consumer warpgroups with 128 accumulators per
        thread. A stage holds one box of A, 128 by 64, and four boxes of B, 64 by 64 each.
      - Four such stages take 192 KiB, so use dynamic shared memory and cudaFuncSetAttribute. A
        consumer warp releases a stage after wgmma_wait. Check row < m and column < n at each store.
    hints_for:
      hang: The full barrier must expect the bytes of all the stage's boxes, and the empty barrier
        as many arrivals as the consumers make. Producer and consumers must loop equally often.
      shared-race: wgmma reads shared memory asynchronously. Release a stage only after the
        wgmma_wait that covers its multiplications.
      slow: Use at least three stages and two consumer warpgroups, and make each wgmma 256 columns
        wide. Unroll every loop over the accumulators, so that they stay in registers.

  - name: attention-hopper
    title: Fused causal attention with wgmma
    architecture: sm_90a
    seconds: 30
    correctness: {ragged: 2, extreme-scores: 2, full-tiles: 1}
    technique:
      - name: both multiplications use wgmma
        points: 3
        measure: *wgmma-percent
        per: flops
        at_least: 100
        unit: *wgmma-unit
        advice: Use wgmma_multiply for the scores, and again for the weighted sum of the values.
        and:
          - measure: 100 * (fp16_flops + fp32_flops + fp64_flops)
            per: flops
            at_most: 30
            unit: percent of the required FLOPs run outside tensor cores
            advice: Only the softmax needs scalar arithmetic. Use wgmma_multiply for the scores, and
              again for the weighted sum of the values.
          - measure: global_store_bytes
            per: output_bytes
            at_most: 3
            unit: global stores per output element
            advice: Keep the scores and the weights on the chip, and store only the outputs.
          - *parallel-blocks
    speed:
      points: 2
      yardstick: hgemm
      ceiling: 1.5
      cards:
        H100: {floor: 0.15, target: 0.45}
    hints:
      - The worked kernel multiply_twice has both multiplications and the row maximum. What it lacks
        is the mask, the exponential and the rescaling of the online softmax from lab 17.
      - Each thread holds parts of two rows, and accumulator i belongs to its row i / 2 % 2. On the
        diagonal, set a score to -INFINITY if wgmma_get_column(i) > wgmma_get_row(i).
      - For each row, take the maximum of the old maximum and the new scores, over four lanes.
        Multiply weight_sums and outputs by __expf(old - new), and replace each score with
        __expf(score - new). At the end, sum weight_sums over the four lanes, and divide.
    hints_for:
      not-finite: Subtract the row's maximum before the exponential, and start that maximum from
        state.max_scores, not from 0. Reduce it over the row's four lanes, or a lane with only
        masked scores computes -INFINITY - -INFINITY.
      out-of-bounds: The last block of a head may have fewer than 64 rows. Store only the first
        row_count.
      wrong-answer: If only rows from 64 on are wrong, check the rescaling of weight_sums and
        outputs. The four lanes of a row must agree on its maximum.
