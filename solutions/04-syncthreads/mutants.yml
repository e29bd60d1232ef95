format: 1
mutants:
  mend-race:
    - name: a fence in place of the second barrier
      verdict: shared-race
      find: __syncthreads(); // Every thread
      replace: __threadfence_block(); // Every thread
    - name: the barrier is moved rather than added
      verdict: shared-race
      find: __syncthreads(); // The tile is full.
      replace: ""
    - name: the tile is removed
      verdict: technique
      find: rank += tile[k] < value;
      replace: rank += start + k < n && values[start + k] < value;
    - name: the tile holds the whole array
      verdict: launch-config
      edits:
        - find: __shared__ int tile[BLOCK_SIZE];
          replace: extern __shared__ int all_tiles[];
        - find: tile[t] = start
          replace: int *tile = all_tiles + start; tile[t] = start
        - find: BLOCK_SIZE>>>
          replace: BLOCK_SIZE, blocks * BLOCK_SIZE * sizeof(int)>>>
    - name: the padding is less than INT_MAX
      verdict: wrong-answer
      find: "t] : INT_MAX;"
      replace: "t] : 999999999;"

  mend-barrier:
    - name: a barrier in each branch
      verdict: barrier-divergence
      edits:
        - find: compare_and_swap(&tile[t]);
          replace: "{ compare_and_swap(&tile[t]); __syncthreads(); compare_and_swap(&tile[t]); }"
        - find: __syncthreads(); // Threads
          replace: else __syncthreads(); // Threads
    - name: the early return stays
      verdict: barrier-exit
      find: if (t < count) tile[t]
      replace: if (t >= count) return; tile[t]
    - name: the loop's barrier is deleted
      verdict: shared-race
      find: __syncthreads(); // Threads
      replace: // Threads
    - name: a short chunk is padded with a number that is merely large
      verdict: wrong-answer
      edits:
        - find: if (t < count) tile[t] = values[start + t];
          replace: "tile[t] = t < count ? values[start + t] : 999999999;"
        - find: phase < count
          replace: phase < CHUNK
        - find: t + 1 < count
          replace: t + 1 < CHUNK

  sum:
    - name: the last warp is assumed to run in lockstep
      verdict: shared-race
      find: __syncthreads(); // The next
      replace: if (half > 32) __syncthreads(); // The next
    - name: the total is zeroed in the kernel
      verdict: global-race
      find: float thread_sum = 0;
      replace: float thread_sum = 0; if (blockIdx.x == 0 && t == 0) *total = 0;
    - name: the grid is rounded down
      verdict: wrong-answer
      edits:
        - find: (n + BLOCK_SIZE - 1) / BLOCK_SIZE, MAX_BLOCKS)
          replace: max(n / BLOCK_SIZE, 1), 1 << 30)
        - find: i += gridDim.x * BLOCK_SIZE
          replace: i = n
    - name: an atomic for each value
      verdict: technique
      find: thread_sum += values[i];
      replace: atomicAdd(total, values[i]);
    - name: a tree for every 256 values
      verdict: slow
      find: MAX_BLOCKS 1024
      replace: MAX_BLOCKS (1 << 30)
    - name: one thread sums the block
      verdict: technique
      edits:
        - find: half > 0
          replace: half < 0
        - find: if (t == 0) atomicAdd
          replace: >-
            if (t == 0) for (int k = 1; k < BLOCK_SIZE; k++) partial[0] += partial[k];
            if (t == 0) atomicAdd
    - name: one thread of a full grid sums the array
      verdict: technique
      edits:
        - find: (int i = blockIdx.x * BLOCK_SIZE + t; i < n; i += gridDim.x * BLOCK_SIZE)
          replace: (int i = 0; blockIdx.x == 0 && t == 0 && i < n; i++)
        - find: <<<blocks,
          replace: <<<max(blocks, MAX_BLOCKS),
    - name: one thread sums the block, after a long grid-stride loop
      verdict: technique
      edits:
        - find: MAX_BLOCKS 1024
          replace: MAX_BLOCKS 64
        - find: half > 0
          replace: half < 0
        - find: if (t == 0) atomicAdd
          replace: >-
            if (t == 0) for (int k = 1; k < BLOCK_SIZE; k++) partial[0] += partial[k];
            if (t == 0) atomicAdd
    - name: at most 4096 blocks of 1024 values, with no loop
      verdict: wrong-answer
      find: i < n; i += gridDim.x * BLOCK_SIZE
      replace: i < min(n, 4096 * 1024); i += gridDim.x * BLOCK_SIZE
    - name: every thread sums the whole block's partial sums
      verdict: technique
      edits:
        - {find: "half = BLOCK_SIZE / 2;", replace: "half = 0;"}
        - find: if (t == 0) atomicAdd(total, partial[0]);
          replace: >-
            thread_sum = 0; for (int k = 0; k < BLOCK_SIZE; k++) thread_sum += partial[k];
            if (t == 0) atomicAdd(total, thread_sum);

  block-scan:
    - name: one barrier in each step
      verdict: shared-race
      find: __syncthreads(); // and read
      replace: // and read
    - name: the last step is missed unless the width is a power of two
      verdict: wrong-answer
      find: offset < width
      replace: offset <= width / 2
    - name: each thread sums all before it
      verdict: technique
      edits:
        - find: offset < width
          replace: offset < 0
        - find: out[i] = tile[x];
          replace: __syncthreads(); int s = 0; for (int k = 0; k <= x; k++) s += tile[k]; out[i] = s;
    - name: one thread scans the row
      verdict: technique
      edits:
        - find: offset < width
          replace: offset < 0
        - find: out[i] = tile[x];
          replace: >-
            __syncthreads(); if (x == 0) for (int k = 1; k < width; k++) tile[k] += tile[k - 1];
            __syncthreads(); out[i] = tile[x];
    - name: a tile of floats
      verdict: wrong-answer
      find: int tile
      replace: float tile
    - name: one block, with a thread for each row
      verdict: technique
      edits:
        - find: int x = threadIdx.x;
          replace: >-
            int x = threadIdx.x; for (int row = x; row < height; row += blockDim.x) for (int k = 0,
            s = 0; k < width; k++) out[row * width + k] = s += in[row * width + k]; if (width)
            return;
        - find: int *out, int width) {
          replace: int *out, int width, int height) {
        - find: <<<height, width>>>(in, out, width)
          replace: <<<height, 1024>>>(in, out, width, height)
        - find: row < height; row +=
          replace: blockIdx.x == 0 && row < height; row +=

  two-kernels:
    - name: __syncthreads as a barrier for the grid
      verdict: global-race
      edits:
        - find: atomicMin(least, partial[0]);
          replace: atomicMin(least, partial[0]); __syncthreads(); if (i < n) values[i] -= *least;
        - find: subtract_kernel<<<blocks, BLOCK_SIZE>>>(values, n, least);
          replace: ""
    - name: threads past the end contribute 0
      verdict: wrong-answer
      find: "values[i] : INT_MAX"
      replace: "values[i] : 0"
    - name: cudaMemset with INT_MAX
      verdict: wrong-answer
      find: cudaMemcpy(least, &identity, sizeof identity, cudaMemcpyHostToDevice)
      replace: cudaMemset(least, identity, sizeof identity)
    - name: the minimum starts as a number that is merely large
      verdict: wrong-answer
      find: identity = INT_MAX
      replace: identity = 999999999
    - name: a fixed grid with no loop
      verdict: wrong-answer
      find: (n + BLOCK_SIZE - 1) / BLOCK_SIZE
      replace: "1024"
    - name: an atomic for each thread of a fixed grid
      verdict: technique
      edits:
        - find: "partial[t] = i < n ? values[i] : INT_MAX;"
          replace: >-
            int minimum = INT_MAX;
            for (; i < n; i += gridDim.x * BLOCK_SIZE) minimum = min(minimum, values[i]);
            atomicMin(least, partial[t] = minimum);
        - find: min_kernel<<<blocks,
          replace: min_kernel<<<256,
    - name: one block finds the minimum
      verdict: technique
      edits:
        - find: "partial[t] = i < n ? values[i] : INT_MAX;"
          replace: for (partial[t] = INT_MAX; i < n; i += BLOCK_SIZE) partial[t] = min(partial[t], values[i]);
        - find: min_kernel<<<blocks,
          replace: min_kernel<<<1,
    - name: the last warp of a block of 1024 threads is left out
      verdict: wrong-answer
      edits:
        - {find: BLOCK_SIZE 256, replace: BLOCK_SIZE 1024}
        - {find: "partial[t] = i < n", replace: "partial[t] = t < 992 && i < n"}
