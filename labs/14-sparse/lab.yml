format: 1
title: Sparse matrices and graphs

tasks:
  - name: csr
    title: SpMV in CSR format
    correctness: {small: 2, irregular: 3, banded: 1}
    technique:
      - name: coalesced loads of each row
        points: 4
        measure: global_load_sectors
        per: nonzeros
        at_most: 1.5
        unit: sectors loaded per nonzero
        advice: With a thread for each row, the lanes of a warp load from 32 different parts of
          `columns` and `values`. Let consecutive lanes load consecutive nonzeros of one row.
        and:
          - &parallel-blocks
            measure: parallel_blocks
            at_least: 3.5
            unit: blocks effectively working in parallel
            advice: A block runs on one streaming multiprocessor (SM), and here very few blocks
              execute most of the instructions. Partition the work among many blocks.
          - &active-lanes
            measure: thread_instructions
            per: warp_instructions
            at_least: 8
            unit: active threads per warp on average
            advice: A warp executes 32 threads together, and here most of them are inactive. Use
              blocks of 128 to 512 threads, and give every thread part of the work.
    hints:
      - y[row] is the sum of values[i] * x[columns[i]], for i from row_offsets[row] up to but not
        including row_offsets[row + 1]. Get that right with a thread for each row first.
      - Then give each row a warp. Lane l starts at row_offsets[row] + l and steps by 32. A block of
        256 threads now covers 8 rows.
      - After the loop, reduce the 32 partial sums with __shfl_down_sync, and let lane 0 store the
        result. An empty row needs no special case, since its partial sums are all 0.
    hints_for:
      out-of-bounds: x is indexed by columns[i], not by i. Does the last block have warps past the
        last row?
      warp-mask: A lane with no nonzero must still take part in the shuffles, with a sum of 0.
      global-race: Only lane 0 has the whole sum, so only it should store y[row].
      wrong-answer: Is y written for an empty row too? Can a row be longer than 32 nonzeros?

  - name: ell
    title: SpMV in ELL format
    correctness: {convert: 3, multiply: 2, banded: 1}
    technique:
      - name: coalesced loads of the slots
        points: 4
        measure: global_load_sectors
        per: slots
        at_most: 1
        unit: sectors loaded per slot
        advice: In column-major order, the same slot of consecutive rows is at consecutive
          addresses. Give consecutive rows to consecutive threads.
        and:
          - *parallel-blocks
          - *active-lanes
    hints:
      - Both kernels work well with a thread for each row and a loop over its slots. Slot k of row r
        has the index k * row_count + r.
      - In the conversion, slot k holds the nonzero at row_offsets[row] + k if that is below
        row_offsets[row + 1]. Otherwise it holds ELL_PADDING and 0.
      - In the SpMV, load a slot's column first, and leave the loop if it is ELL_PADDING. Store the
        sum after the loop, so that an empty row gets 0.
    hints_for:
      out-of-bounds: ELL_PADDING is -1, so test the column before it indexes x. In the conversion, do
        not read past the row's end.
      wrong-answer: The slots are in column-major order, and the conversion must write the padding of
        both arrays, up to ell.width.

  - name: skewed
    title: Load-balanced SpMV for skewed rows
    seconds: 30
    correctness: {small: 1, irregular: 2, huge-row: 1}
    technique:
      - name: a long row is shared among blocks
        points: 3
        measure: parallel_blocks
        at_least: 3.5
        unit: blocks effectively working in parallel
        advice: One row holds nearly all the nonzeros, and one block multiplies it while the others
          are idle. Partition the nonzeros among the blocks, instead of the rows.
        and:
          - measure: global_atomics
            per: nonzeros
            at_most: 0.3
            unit: global atomics per nonzero
            advice: Atomics on one element of y are serialized. Combine a row's terms in the thread
              or in the warp first, with a segmented scan, and add each partial sum once.
          - *active-lanes
    speed:
      points: 3
      yardstick: copy
      cards:
        H100: {floor: 0.08, target: 0.2}
    hints:
      - Give each nonzero a thread. Its row is the last one whose offset is at most the nonzero's
        index. Zero y first, and begin with one atomicAdd for each nonzero.
      - Then run a segmented scan in each warp, which adds a lower lane's sum only if that lane has
        the same row. The last lane of each row's segment makes the one atomicAdd.
      - For speed, let a first kernel find the row of every 32nd nonzero, into scratch. Each thread
        then searches only from its warp's entry to the next one, so store one extra entry.
    hints_for:
      uninitialised: atomicAdd reads y, which may hold anything at first. Zero it with cudaMemsetAsync.
        If the read is from scratch, is the entry after the last tile written?
      global-race: A row can continue in the next warp, so its partial sums need atomicAdd.
      warp-mask: A lane past the last nonzero must still take part in the shuffles. Give it the row -1.
      wrong-answer: Empty rows have equal offsets, and the nonzero belongs to the last of them. Does
        lane 31 always end a segment?
      slow: A search of all the rows makes 20 dependent loads for each nonzero. Narrow it with a
        partition kernel, keep its results in scratch, and do not call cudaMalloc.

  - name: cusparse
    title: SpMV through cuSPARSE
    libraries: [cusparse]
    kernels: optional
    seconds: 30
    errors: [leak]
    correctness: {square: 5, rectangular: 5}
    hints:
      - Follow the handout's sum_columns. You need a CSR descriptor in place of its COO one, and no
        transposition.
      - x has column_count elements and y has row_count. With alpha = 1 and beta = 0, cuSPARSE does
        not read y.
      - cusparseCreateConstCsr takes the descriptor's address, the three sizes, the three arrays,
        CUSPARSE_INDEX_32I twice, CUSPARSE_INDEX_BASE_ZERO and CUDA_R_32F.
    hints_for:
      launch-config: The matrix need not be square. Check the order of its sizes, and the size of
        each vector.
      uninitialised: With beta = 1, cuSPARSE adds to what y holds.
      leak: Free the workspace with cudaFree.

  - name: bfs
    title: Breadth-first search with frontiers
    seconds: 30
    correctness: {small: 2, many-parents: 2, wide: 1, deep: 1}
    technique:
      - name: each level visits only its frontier
        points: 3
        group: deep
        measure: global_load_sectors + global_atomics
        per: vertices
        at_most: 5
        unit: sectors loaded and atomics per vertex of the graph
        advice: This search reaches few vertices in many levels, so inspecting every vertex in every
          level wastes nearly all the work. Keep the frontier in an array, and size each launch by it.
      - name: a wide frontier is shared among blocks
        points: 1
        group: wide
        measure: parallel_blocks
        at_least: 2.5
        unit: blocks effectively working in parallel
        advice: A block runs on one streaming multiprocessor (SM). Give each vertex of the frontier a
          thread or a warp, in as many blocks as that takes.
    hints:
      - Keep two frontiers and a counter in scratch. Set every level to UNREACHED, then set the
        source's level to 0 and put it in the first frontier.
      - For each level, zero the counter, launch a thread for each vertex of the frontier, and copy
        the counter back. It is the next frontier's size. Swap the frontiers, and stop at size 0.
      - atomicCAS(&levels[neighbor], UNREACHED, level) returns UNREACHED to exactly one thread. That
        thread appends the neighbor, at the index that atomicAdd(next_size, 1) returns.
    hints_for:
      global-race: Two vertices of the frontier can share a neighbor, so testing and setting its level
        must be one atomic operation. So must taking an index in the next frontier. A race on scratch
        can also mean that duplicates have overflowed a frontier.
      out-of-bounds: If a vertex is appended once for each of its parents, the frontier outgrows its
        array. Only the thread that changed the level may append it.
      wrong-answer: Edges are directed, and a vertex to which no path leads must be UNREACHED. A
        frontier can be larger than a block.
