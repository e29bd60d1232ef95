format: 1
mutants:
  naive:
    - name: x chooses the row
      verdict: technique
      edits:
        - {find: "int column = blockIdx.x", replace: "int row = blockIdx.x"}
        - {find: "int row = blockIdx.y", replace: "int column = blockIdx.y"}
        - {find: "grid((n +", replace: "grid((m +"}
        - {find: "SIDE, (m +", replace: "SIDE, (n +"}
    - name: a block as wide as the matrix
      verdict: launch-config
      edits:
        - {find: "block(SIDE, SIDE)", replace: "block(n)"}
        - {find: "grid((n + SIDE - 1) / SIDE, (m + SIDE - 1) / SIDE)", replace: "grid(1, m)"}
    - name: swapped dimensions in an index
      verdict: out-of-bounds
      find: b[i * n + column]
      replace: b[i * k + column]
    - name: the sum starts from what c held
      verdict: uninitialised
      find: c[row * n + column] = sum
      replace: c[row * n + column] += sum
    - name: the inputs are truncated to half precision
      verdict: wrong-answer
      find: sum += a[row * k + i] *
      replace: sum += __uint_as_float(__float_as_uint(a[row * k + i]) + 0x1000 & ~0x1fff) *

  tiled:
    - name: no second barrier
      verdict: shared-race
      find: __syncthreads(); // The tiles may be overwritten.
      replace: ""
    - name: threads outside c return early
      verdict: uninitialised
      find: float sum = 0;
      replace: if (row >= m || column >= n) return; float sum = 0;
    - name: the last, partial tile is left out
      verdict: wrong-answer
      find: start < k;
      replace: start + TILE <= k;
    - name: no tiles
      verdict: technique
      file: naive.cu
    - name: tiles are loaded down their columns
      verdict: technique
      find: x = threadIdx.x, y = threadIdx.y
      replace: x = threadIdx.y, y = threadIdx.x
    - name: register tiles, read straight from global memory
      verdict: technique
      file: registers.cu
      edits:
        - find: THREAD_TILE 4
          replace: THREAD_TILE 8
        - find: a_tile[y + SIDE * r][i]
          replace: element(a, m, k, top + y + SIDE * r, start + i)
        - find: b_tile[i][x + SIDE * s]
          replace: element(b, k, n, start + i, left + x + SIDE * s)
        - find: j < TILE;
          replace: j < 0;

  mend-tiles:
    - name: the second barrier is still missing
      verdict: shared-race
      find: __syncthreads(); // The tiles may be overwritten.
      replace: ""
    - name: loads still run past the end of a row
      verdict: out-of-bounds
      find: start + x < k;
      replace: true;
    - name: the early return is gone, and no bounds check replaces it
      verdict: out-of-bounds
      find: if (top + y < m && left + x < n) c[
      replace: c[

  registers:
    - name: no second barrier
      verdict: shared-race
      find: __syncthreads(); // The tiles may be overwritten.
      replace: ""
    - name: one bounds check for all of a thread's stores
      verdict: out-of-bounds
      find: if (row < m && column < n) c[
      replace: if (top + y < m && left + x < n) c[
    - name: the accumulators are in local memory
      verdict: technique
      find: "for (int r = 0; r < THREAD_TILE; r++)\n                for"
      replace: "_Pragma(\"unroll 1\") for (int r = 0; r < THREAD_TILE; r++)\n                for"
    - name: shared tiles alone
      verdict: technique
      timed: true
      file: tiled.cu
    - name: no tiles
      verdict: technique
      timed: true
      file: naive.cu

  sgemm:
    - name: one pair of tiles, and still one barrier
      verdict: shared-race
      find: stage = 1 - stage
      replace: stage = 0
    - name: padding that breaks the alignment
      verdict: misaligned
      find: TILE + 4
      replace: TILE + 1
    - name: a fast path for full tiles that does not test k
      verdict: out-of-bounds
      find: elements.b[j] = element(b, k, n,
      replace: "elements.b[j] = element(b, m % TILE || n % TILE || start >= k ? k : start + STEP, n,"
    - name: a fast path for full tiles that does not test m
      verdict: out-of-bounds
      find: if (row < m && column < n) c[
      replace: if ((n % TILE == 0 && k % STEP == 0) || (row < m && column < n)) c[
    - name: the first tiles are fetched twice
      verdict: everywhere
      find: k, start + STEP)
      replace: k, start)
    - name: launch bounds that spill the accumulators
      verdict: technique
      find: __launch_bounds__(THREADS, 2)
      replace: __launch_bounds__(THREADS, 4)
    - name: a block too large for its registers
      verdict: launch-config
      edits:
        - {find: "__launch_bounds__(THREADS, 2)", replace: ""}
        - {find: "THREADS>>>", replace: "1024>>>"}
    - name: 4 by 4 for each thread
      verdict: technique
      timed: true
      file: registers.cu
