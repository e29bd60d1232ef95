format: 1
mutants:
  cluster-histogram:
    - name: a block barrier after zeroing the bins
      verdict: shared-race
      find: cluster.sync(); // Every block
      replace: __syncthreads(); // Every block
    - name: blockIdx.x instead of the rank
      verdict: out-of-bounds
      find: cluster.block_rank()
      replace: blockIdx.x
    - name: every value is counted in the local block
      verdict: wrong-answer
      find: cluster.map_shared_rank(counts, value / BINS_PER_BLOCK)
      replace: counts
    - name: every block reads all of the cluster's values
      verdict: technique
      edits:
        - find: blockIdx.x * BLOCK_SIZE + threadIdx.x; i < n; i += gridDim.x * BLOCK_SIZE
          replace: >-
            blockIdx.x / CLUSTER_SIZE * BLOCK_SIZE + threadIdx.x; i < n; i += gridDim.x /
            CLUSTER_SIZE * BLOCK_SIZE
        - find: atomicAdd(&owner_counts[
          replace: if (value / BINS_PER_BLOCK == cluster.block_rank()) atomicAdd(&counts[

  tensor-copy:
    - name: no wait for the copy
      verdict: shared-race
      find: mbarrier_wait(&barrier, 0);
      replace: ""
    - name: the barrier expects more bytes than the box has
      verdict: hang
      find: sizeof box
      replace: sizeof box + 16
    - name: the box starts one column before the tile
      verdict: misaligned
      edits:
        - {find: left - HALO_COLUMNS, replace: left - 1}
        - {find: HALO_COLUMNS + x, replace: 1 + x}
    - name: the box does not start above the tile
      verdict: wrong-answer
      find: top - 1
      replace: top
    - name: ordinary loads beside an unused tensor copy
      verdict: technique
      edits:
        - {find: "int *out, int height,\n", replace: "const int *in, int *out, int height,\n"}
        - {find: "(map, out,", replace: "(map, in, out,"}
        - find: sum += box[1 + y + dy][HALO_COLUMNS + x + dx];
          replace: >-
            if ((unsigned)(top + y + dy) < height && (unsigned)(left + x + dx) < width) sum +=
            in[(top + y + dy) * width + left + x + dx];

  fix-pipeline:
    - name: the stage is released before it is read
      verdict: shared-race
      edits:
        - {find: "mbarrier_arrive(&ring->empty[stage]);", replace: ""}
        - {find: "for (int row", replace: "mbarrier_arrive(&ring->empty[stage]); for (int row"}
    - name: the consumers always wait for parity 0
      verdict: hang
      find: full[stage], pass % 2
      replace: full[stage], 0
    - name: no barrier after the initialization
      verdict: shared-race
      find: __syncthreads();
      replace: ""
    - name: one stage
      verdict: technique
      find: STAGE_COUNT = 4
      replace: STAGE_COUNT = 1

  wgmma-tile:
    - name: no stride between the boxes of B
      verdict: wrong-answer
      find: "[0], sizeof tiles.b[0])"
      replace: "[0])"
    - name: B is treated as K-major
      verdict: wrong-answer
      edits:
        - {find: WGMMA_N_MAJOR, replace: WGMMA_K_MAJOR}
        - {find: "b[0][i][0]", replace: "b[0][0][i]"}
    - name: each step overwrites the accumulators
      verdict: wrong-answer
      find: accumulators, a, b)
      replace: accumulators, a, b, false)
    - name: no proxy fence after ordinary stores
      verdict: shared-race
      file: alternatives/wgmma-tile.cu
      find: fence_async_proxy();
      replace: ""

  gemm:
    - name: the stage is released while wgmma reads it
      verdict: shared-race
      edits:
        - find: if (threadIdx.x % 32 == 0) mbarrier_arrive(&ring->empty[state.stage]);
          replace: ""
        - find: wgmma_commit();
          replace: wgmma_commit(); if (threadIdx.x % 32 == 0) mbarrier_arrive(&ring->empty[state.stage]);
    - name: outputs past the edge are stored
      verdict: out-of-bounds
      find: if (row < m && column < n)
      replace: ""
    - name: the producer waits for the wrong parity
      verdict: hang
      find: state.parity ^ 1
      replace: state.parity
    - name: one stage, and a block-wide barrier at each step
      verdict: technique
      timed: true
      edits:
        - {find: STAGE_COUNT = 4, replace: STAGE_COUNT = 1}
        - find: wgmma_wait(accumulators);
          replace: wgmma_wait(accumulators); named_barrier_sync(1, CONSUMER_THREADS);
    - name: tiles of 64 by 64, and one stage
      verdict: slow
      edits:
        - {find: CONSUMER_COUNT = 2, replace: CONSUMER_COUNT = 1}
        - {find: TILE_N = 256, replace: TILE_N = 64}
        - {find: STAGE_COUNT = 4, replace: STAGE_COUNT = 1}
    - name: tiles of 64 by 64
      verdict: slow
      edits:
        - {find: CONSUMER_COUNT = 2, replace: CONSUMER_COUNT = 1}
        - {find: TILE_N = 256, replace: TILE_N = 64}

  attention-hopper:
    - name: no causal mask
      verdict: wrong-answer
      find: tile == query_tile
      replace: "false"
    - name: the outputs are not rescaled
      verdict: wrong-answer
      find: "state.outputs[i] *= factors[i / 2 % 2];"
      replace: ";"
    - name: the maximum starts at 0
      verdict: not-finite
      find: "{-INFINITY, -INFINITY}"
      replace: "{0, 0}"
    - name: rows past the head's last are stored
      verdict: out-of-bounds
      find: if (wgmma_get_row(i) < row_count)
      replace: ""
    - name: a stage is refilled before its values are read
      verdict: shared-race
      edits:
        - {find: "accumulate_values(state, scores, ring.values[stage]);", replace: ""}
        - find: head, tile + STAGE_COUNT);
          replace: head, tile + STAGE_COUNT); accumulate_values(state, scores, ring.values[stage]);
