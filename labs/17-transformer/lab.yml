format: 1
title: A transformer

tasks:
  - name: softmax
    title: Online softmax
    correctness:
      ragged: 2
      extreme: 2
      large: 1
    technique:
      - name: two passes over each row
        points: 3
        measure: (global_load_bytes + global_store_bytes) / 4
        per: elements
        at_most: 3.5
        unit: global loads and stores per element
        advice: Compute the maximum and the sum of exponentials in the same pass. Then two loads
          and one store for each element suffice.
        and:
          - &coalesced-loads
            measure: 32 * global_load_sectors
            per: global_load_bytes
            at_most: 2.5
            unit: bytes of sectors fetched per byte loaded
            advice: The loads are not coalesced. Let neighbouring threads read neighbouring elements
              of the same row.
          - &parallel-blocks
            measure: parallel_blocks
            at_least: 3.5
            unit: blocks effectively working in parallel
            advice: A block runs on one streaming multiprocessor (SM), and here very few blocks
              execute most of the instructions. Partition the rows among many blocks.
          - &active-lanes
            measure: thread_instructions
            per: warp_instructions
            at_least: 8
            unit: active threads per warp on average
            advice: A warp executes 32 threads together, and here most of them are inactive. Give
              every thread part of a row.
    speed:
      points: 2
      yardstick: copy
      cards:
        H100: {floor: 0.25, target: 0.66}
    hints:
      - Give each row a block. A thread loops over elements threadIdx.x, threadIdx.x + BLOCK_SIZE
        and so on, and keeps a maximum and a sum.
      - One element x is the state {x, 1}. To merge two states, take the larger maximum, and
        multiply each sum by exp(its own maximum - the larger one) before adding them.
      - Start from {-FLT_MAX, 0}. Reduce over the warp by shuffling both members, pass the warps'
        states through shared memory, and reduce again. Each result is exp(x - maximum) / sum.
    hints_for:
      not-finite: expf overflows above 88, so subtract the maximum first. -INFINITY - -INFINITY is
        NaN, so start the maximum at -FLT_MAX. A start of 0 fails when every element is negative.
      shared-race: Put __syncthreads() between storing the warps' states and reading them.
      warp-mask: A thread with no element must still take part in the shuffles, with the identity.
      slow: Give each row a block of about 256 threads, so that the second pass finds the row in
        the cache. Use __expf, and multiply by the reciprocal of the sum.

  - name: layer-norm
    title: Layer normalization
    correctness:
      ragged: 2
      extreme: 2
      large: 1
    technique:
      - name: at most two reads of each row
        points: 3
        measure: (global_load_bytes + global_store_bytes) / 4
        per: elements
        at_most: 5.5
        unit: global loads and stores per element, with those of gamma and beta
        advice: Keep the row in registers or shared memory, or compute the mean and the variance in
          one pass with Welford's algorithm.
        and: [*coalesced-loads, *parallel-blocks, *active-lanes]
    speed:
      points: 2
      yardstick: copy
      cards:
        H100: {floor: 0.3, target: 0.72}
    hints:
      - Give each row a block of 256 threads. A row then has at most 16 elements for each thread,
        which fit in registers.
      - Load element k * BLOCK_SIZE + threadIdx.x into row[k], in an unrolled loop with a constant
        bound. Reduce over the block once for the mean, and again for the variance.
      - Elements past the end of the row must add nothing to either sum. If you load them as 0, they
        would still add mean * mean to the second one.
    hints_for:
      shared-race: A second reduction must not overwrite shared memory that some threads are still
        reading for the first. Add a barrier, or use another array.
      wrong-answer: If only rows with a large mean are wrong, sum (x - mean)^2 and not x^2. Divide
        by columns, not columns - 1, and add epsilon inside the square root.
      not-finite: The mean of x^2 minus mean^2 can round to a negative number. Sum (x - mean)^2.
      slow: Read each row once, into an array with a constant size and unrolled loops, so that it
        stays in registers and all of a thread's loads are in flight together.

  - name: quantized-matvec
    title: An 8-bit quantized matrix-vector product
    correctness:
      short-rows: 2
      long-rows: 2
      large: 2
    technique:
      - name: vector loads, and dequantization in registers
        points: 4
        measure: 128 * global_load_requests
        per: weights
        at_most: 3.75
        unit: global load requests per 128 weights
        advice: A warp's load of single bytes moves only 32 of them. Load the weights as int4 or
          char4, and x as float4.
        and:
          - measure: global_store_bytes
            per: weights
            at_most: 0.25
            unit: bytes stored per weight
            advice: A dequantized copy of the matrix costs more traffic than quantization saves.
              Convert each weight in a register, as you use it.
          - measure: threads
            per: rows
            at_least: 2
            unit: threads per row
            advice: With a thread for each row, the lanes of a warp read addresses a whole row
              apart. Give each row a warp.
          - *coalesced-loads
          - *parallel-blocks
          - *active-lanes
    hints:
      - Give each row a warp. A lane takes 16 consecutive weights, and then moves on by 32 * 16.
        Those 16 are always in one group, so they need one scale.
      - Load the 16 weights as an int4, and their 16 elements of x as four float4. Byte b of an int
        is (signed char)(word >> 8 * b).
      - The weight at index = row * columns + j has the scale scales[index / GROUP_SIZE]. Multiply
        the dot product of the 16 by it once, and finish with a shuffle reduction.
    hints_for:
      wrong-answer: The weights are signed, and `word & 0xff` is not. Each row has a scale for every
        GROUP_SIZE weights, and not just one.
      misaligned: An int4 or a float4 must start at a multiple of 16 bytes.
      warp-mask: A short row leaves some lanes without weights. They must still reach the shuffles.

  - name: attention
    title: Fused causal attention
    seconds: 30
    correctness:
      one-tile: 1
      several-tiles: 2
      extreme: 1
      large: 0
    technique:
      - name: tiles of keys are reused, and no score is stored
        points: 3
        measure: global_load_bytes
        per: pairs
        at_most: 160
        unit: bytes loaded per pair of a query and a key
        advice: A key and its value are 512 bytes. Load tiles of them into shared memory, where at
          least 8 queries of the block use each.
        and:
          - measure: global_store_bytes / 4
            per: outputs
            at_most: 2.5
            unit: global stores per output
            advice: Keep the scores and the accumulators in registers or shared memory, and store
              each output once.
          - measure: stack_bytes
            at_most: 2000
            unit: bytes of local memory per thread
            advice: Local memory is device memory, so a local array for a whole row of scores is the
              score matrix again. Keep the scores of one tile only.
          - *parallel-blocks
          - *active-lanes
    speed:
      points: 3
      yardstick: fma
      cards:
        H100: {floor: 0.06, target: 0.3}
    hints:
      - Give each query a thread, which keeps the query, 64 accumulators, a maximum and a sum in
        registers. The block loads 32 keys and 32 values at a time into shared memory.
      - For each key j <= i, compute the score and the new maximum. Multiply the sum and the
        accumulators by exp(old maximum - new maximum). Then add weight = exp(score - new maximum)
        to the sum, and weight * value to the accumulators. Divide by the sum at the end.
      - For speed, read the tiles as float4, stop at the block's last query, and compute 8 scores
        before each rescaling. A masked score is -INFINITY.
    hints_for:
      barrier-divergence: Every thread of the block must loop over the same tiles, whatever its
        query. Put only the arithmetic under the causal test.
      barrier-exit: A thread without a query must still load tiles and reach the barriers.
      shared-race: A tile needs one barrier after it is loaded, and another before it is overwritten.
      out-of-bounds: The last tile of keys, and the last block of queries, can pass `length`.
      uninitialised: Fill the rows of a tile that are past `length` with zeros. A weight of 0 does
        not cancel an undefined value, which may be NaN.
      not-finite: Subtract the running maximum before expf. A batch in which every key is masked
        must not compute -INFINITY - -INFINITY.
      wrong-answer: Query i attends to keys 0 to i inclusive. When the maximum grows, rescale the
        accumulators as well as the sum.
      slow: Unroll every loop over the head, so that the arrays stay in registers. Read the tiles as
        float4, skip tiles above the diagonal, and rescale once for several keys.

  - name: gpt2
    title: "Capstone: GPT-2"
    correctness:
      linear: 2
      first-token: 2
      cached-tokens: 3
      wide: 1
    technique:
      - name: the weights are read once, with vector loads
        points: 2
        measure: 128 * global_load_requests
        per: weights
        at_most: 3.75
        unit: global load requests per 128 weights
        advice: Decoding is bound by reading the weights. In linear(), load the weights and x as
          float4.
        and:
          - measure: h2d_bytes + d2h_bytes
            at_most: 0
            unit: bytes copied between the host and the device
            advice: Each copy makes the host wait for the GPU. Keep every vector in `scratch`, and
              do every operation in a kernel.
          - measure: threads
            per: weights / 1024
            at_least: 1.5
            unit: threads per 1024 weights
            advice: With a thread for each row, the lanes of a warp read addresses a whole row
              apart. Give each row a warp.
          - *coalesced-loads
          - *parallel-blocks
          - *active-lanes
    hints:
      - Write linear() first, as in quantized-matvec but with float4 weights. Then write one small
        kernel for each other operation. At position 0, attention just returns the value, so the
        group first-token can pass before you write it.
      - Layer l of an array [layers][a][b] starts at l * a * b. The query, the key and the value are
        rows 0, width and 2 * width onwards of the qkv matrix, so three calls of linear() can write
        each where it belongs.
      - For attention, give each head a block. Compute the position + 1 scores into shared memory,
        synchronize, and let thread d compute element d of the result, with the maximum subtracted.
    hints_for:
      global-race: linear() cannot write the vector that it reads. Use another array of `scratch`.
      not-finite: Subtract the maximum score before expf. Use tanhf in GELU, since a quotient of
        exponentials overflows.
      wrong-answer: The cache is compared first. If layer 0's row is wrong, check the embedding, the
        normalization and the qkv matrix. If only a later layer's is, check the layer before it and
        the offsets. The residual stream x itself is never normalized.
      out-of-bounds: A layer's part of the cache has `context` rows. `down_weights` has 4 * width
        columns.
