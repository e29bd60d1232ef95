format: 1
mutants:
  bitonic:
    - name: no barrier between steps
      verdict: shared-race
      find: __syncthreads(); // The next step
      replace: //
    - name: the padding is zero
      verdict: wrong-answer
      find: ": INT_MAX;"
      replace: ": 0;"
    - name: every comparator ascends
      verdict: wrong-answer
      find: (i & size) == 0
      replace: "true"
    - name: keys are compared by a subtraction that overflows
      verdict: wrong-answer
      find: (left > right)
      replace: ((int)((unsigned)left - right) > 0)
    - name: the network runs in global memory
      verdict: technique
      file: alternatives/bitonic.cu
      edits:
        - {find: "extern __shared__ int tile[];", replace: "int *tile = keys + blockIdx.x * length;"}
    - name: each key counts the keys before it, in quadratic time
      verdict: technique
      edits:
        - {find: size <= padded_length, replace: size < 0}
        - find: segment[i] = tile[i];
          replace: >-
            { int rank = 0;
            for (int j = 0; j < length; j++) rank += tile[j] < tile[i] + (long long)(j < i);
            segment[rank] = tile[i]; }

  merge:
    - name: the search gives equal keys to b
      verdict: wrong-answer
      find: a[i].key <= b[k - i - 1].key
      replace: a[i].key < b[k - i - 1].key
    - name: the sequential merge gives equal keys to b
      verdict: wrong-answer
      find: a[i].key <= b[j].key
      replace: a[i].key < b[j].key
    - name: the search ignores the length of b
      verdict: out-of-bounds
      find: max(0, k - b_count)
      replace: "0"
    - name: no barrier before the tile is stored
      verdict: shared-race
      find: "merged);\n    __syncthreads();"
      replace: merged);
    - name: each thread merges in global memory
      verdict: technique
      edits:
        - {find: "inputs[k] = k < a_length ? a[a_start + k] : b[b_start + k - a_length];", replace: ";"}
        - find: inputs, a_length, inputs + a_length, b_length, merged
          replace: a + a_start, a_length, b + b_start, b_length, merged
    - name: each thread stores its own records
      verdict: technique
      edits:
        - {find: "b_length, merged", replace: "b_length, out + tile_start"}
        - {find: "out[tile_start + k] = merged[k];", replace: ";"}

  split:
    - name: peers are ranked from the highest lane
      verdict: wrong-answer
      find: peers & ((1u << threadIdx.x % WARP_SIZE) - 1)
      replace: peers >> threadIdx.x % WARP_SIZE >> 1
    - name: the warps' keys are interleaved
      verdict: wrong-answer
      find: (warp * KEYS_PER_THREAD + k)
      replace: (k * WARP_COUNT + warp)
    - name: ranks come from atomicAdd
      verdict: wrong-answer
      find: rank_in_warp(get_digit(keys[k], shift), counters[warp]);
      replace: atomicAdd(&counters[warp][get_digit(keys[k], shift)], 1);
    - name: warps reserve their indices by atomicAdd on one row of counters
      verdict: wrong-answer
      find: tile[counters[warp][get_digit(keys[k], shift)] + ranks[k]] = keys[k];
      replace: >-
        { int d = get_digit(keys[k], shift), first = 0;
        unsigned peers = __match_any_sync(ALL_LANES, d);
        int rank = __popc(peers & ((1u << lane) - 1));
        if (rank == 0) first = atomicAdd(&counters[0][d], __popc(peers));
        tile[__shfl_sync(ALL_LANES, first, __ffs(peers) - 1) + rank] = keys[k]; }
    - name: a counter is updated while peers read it
      verdict: shared-race
      find: __syncwarp(); // Every peer
      replace: //
    - name: the padding is zero
      verdict: wrong-answer
      find: ": UINT_MAX;"
      replace: ": 0;"
    - name: keys are scattered straight to global memory
      verdict: technique
      edits:
        - find: tile[counters[warp][get_digit(keys[k], shift)] + ranks[k]] = keys[k];
          replace: >-
            { int i = tile_start + counters[warp][get_digit(keys[k], shift)] + ranks[k];
            if (i < n) out[i] = keys[k]; }
        - {find: "out[tile_start + i] = tile[i];", replace: ";"}

  radix-sort:
    - name: the most significant digit comes first
      verdict: wrong-answer
      find: shift = pass * DIGIT_BITS
      replace: shift = 24 - pass * DIGIT_BITS
    - name: the last pass writes to scratch
      verdict: wrong-answer
      find: "scratch : out"
      replace: "out : scratch"
    - name: earlier tiles are not counted
      verdict: global-race
      find: smaller_digit_count + earlier_tiles_count
      replace: smaller_digit_count
    - name: the scan of the counts handles only 256 tiles
      verdict: global-race
      find: first < tile_count; first += BLOCK_SIZE
      replace: first < 1; first += BLOCK_SIZE
    - name: keys are scattered straight to global memory
      verdict: technique
      timed: true
      edits:
        - find: tile[counters[warp][get_digit(keys[k], shift)] + ranks[k]] = keys[k];
          replace: >-
            { int d = get_digit(keys[k], shift), i = counters[warp][d] + ranks[k];
            if (tile_start + i < n) out[output_offsets[d] + i] = keys[k]; }
        - {find: "out[output_offsets[get_digit(tile[i], shift)] + i] = tile[i];", replace: ";"}
    - name: ranks come from atomicAdd
      verdict: wrong-answer
      find: rank_in_warp(get_digit(keys[k], shift), counters[warp]);
      replace: atomicAdd(&counters[warp][get_digit(keys[k], shift)], 1);
    - name: tiles reserve their output ranges with atomicAdd
      verdict: wrong-answer
      find: scanned_counts[digit * gridDim.x + blockIdx.x];
      replace: atomicAdd((int *)&scanned_counts[digit * gridDim.x], digit_count);
