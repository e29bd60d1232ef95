format: 1
mutants:
  divergence:
    - name: the pairs are rounded down
      verdict: wrong-answer
      find: (n + 1) / 2
      replace: max(n / 2, 1)
    - name: one bounds check for both of a pair
      verdict: out-of-bounds
      find: if (i + 1 < n)
      replace: if (i < n)
    - name: both kinds are computed and one is kept
      verdict: technique
      edits:
        - find: int i = 2 * (blockIdx.x * blockDim.x + threadIdx.x);
          replace: int i = blockIdx.x * blockDim.x + threadIdx.x;
        - find: states[i] = advance_even(states[i], steps);
          replace: >-
            states[i] = (1 - i % 2) * advance_even(states[i], steps) +
            i % 2 * advance_odd(states[i], steps);
        - find: if (i + 1 < n) states[i + 1] = advance_odd(states[i + 1], steps);
          replace: ""
        - find: (n + 1) / 2
          replace: n
    - name: one warp loops over the pairs
      verdict: technique
      edits:
        - find: int i = 2 * (blockIdx.x * blockDim.x + threadIdx.x);
          replace: for (int i = 2 * threadIdx.x; i < n; i += 2 * blockDim.x) {
        - find: states[i + 1], steps);
          replace: states[i + 1], steps); }
        - find: <<<blocks, BLOCK_SIZE
          replace: <<<min(blocks, 1), 32

  shuffle-sum:
    - name: lanes with no element return before the shuffles
      verdict: warp-mask
      find: if (segment >= count) return;
      replace: if (segment >= count || lane >= length) return;
    - name: every lane stores its sum
      verdict: global-race
      find: if (lane == 0) sums
      replace: sums
    - name: the last step is missed
      verdict: wrong-answer
      find: offset > 0
      replace: offset > 1
    - name: at most 1024 blocks, with no loop
      verdict: wrong-answer
      find: (count + WARPS - 1) / WARPS
      replace: min((count + WARPS - 1) / WARPS, 1024)
    - name: one shuffle, and atomics for the other steps
      verdict: technique
      edits:
        - {find: "offset > 0;", replace: "offset > 8;"}
        - find: if (lane == 0) sums[segment] = thread_sum;
          replace: if (lane < 16) atomicAdd(&sums[segment], thread_sum);
        - find: int blocks =
          replace: cudaMemset(sums, 0, count * sizeof(float)); int blocks =

  scan:
    - name: the shuffle is inside the `if`
      verdict: warp-mask
      edits:
        - find: int lower = __shfl_up_sync(ALL_LANES, value, offset);
          replace: ""
        - find: value += lower;
          replace: value += __shfl_up_sync(ALL_LANES, value, offset);
    - name: low lanes add their own value
      verdict: wrong-answer
      find: if (lane >= offset) value
      replace: value
    - name: the totals are scanned as if they fitted one segment
      verdict: wrong-answer
      find: scan(totals, totals, segments, scratch + segments);
      replace: scan_kernel<<<1, WARP_SIZE>>>(totals, totals, segments, NULL);
    - name: longer segments in place of another level
      verdict: wrong-answer
      edits:
        - find: scan(totals, totals, segments, scratch + segments);
          replace: scan_kernel<<<1, WARP_SIZE>>>(totals, totals, segments, NULL);
        - find: SEGMENT 512
          replace: SEGMENT 4096
    - name: the carry is a float
      verdict: wrong-answer
      find: int carry
      replace: float carry

  compact:
    - name: a lane counts itself
      verdict: wrong-answer
      find: (1u << lane) - 1
      replace: (2u << lane) - 1
    - name: the output index is not advanced
      verdict: global-race
      find: out_index += __popc(votes);
      replace: ""
    - name: zeros are counted
      verdict: wrong-answer
      find: in[i] > 0
      replace: in[i] >= 0
    - name: the values pass through a float
      verdict: wrong-answer
      find: int value = i < n
      replace: float value = i < n
