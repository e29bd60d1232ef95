format: 1
mutants:
  mend-stride:
    - name: shorter runs, but still runs
      verdict: technique
      edits:
        - {find: "PER_THREAD 16", replace: "PER_THREAD 2"}
        - {find: "+ threadIdx.x;", replace: "+ threadIdx.x * PER_THREAD;"}
        - {find: "step * BLOCK_SIZE", replace: "step"}
    - name: the step is fixed but not the start
      verdict: gaps
      find: + threadIdx.x;
      replace: + threadIdx.x * PER_THREAD;
    - name: the blocks overlap
      verdict: tail
      find: blockIdx.x * BLOCK_SIZE * PER_THREAD
      replace: blockIdx.x * BLOCK_SIZE

  particles:
    - name: the kernel gets the struct's address
      verdict: host-pointer
      edits:
        - find: move_kernel(particle_arrays arrays, int n, float dt) {
          replace: move_kernel(particle_arrays *at, int n, float dt) { particle_arrays arrays = *at;
        - {find: ">>>(arrays, n, dt)", replace: ">>>(&arrays, n, dt)"}
    - name: a line is pasted and not changed
      verdict: everywhere
      find: dt * arrays.vz[i]
      replace: dt * arrays.vy[i]
    - name: each thread moves a run of particles
      verdict: technique
      find: if (i < n) {
      replace: for (int end = min(n, 4 * i + 4), j = 4 * i; (i = j) < end; j++) {
    - name: at most 4096 blocks, with no loop
      verdict: wrong-answer
      find: move_kernel<<<blocks,
      replace: move_kernel<<<min(blocks, 4096),
    - name: one warp moves every particle
      verdict: technique
      edits:
        - find: if (i < n) {
          replace: for (; i < n; i += blockDim.x) {
        - find: move_kernel<<<blocks, BLOCK_SIZE
          replace: move_kernel<<<min(blocks, 1), 32

  sums:
    - name: a thread for each row
      verdict: technique
      find: "    __shared__ int partial[BLOCK_SIZE];\n    int row = blockIdx.x;"
      replace: |
        int row = blockIdx.x * BLOCK_SIZE + threadIdx.x, total = 0;
        for (int c = 0; row < rows && c < columns; c++) total += matrix[row * columns + c];
        if (row < rows) sums[row] = total;
        if (rows) return;
        __shared__ int partial[BLOCK_SIZE];
    - name: the tree adds floats, as in lab 04
      verdict: wrong-answer
      find: __shared__ int partial
      replace: __shared__ float partial
    - name: a column is summed in a float
      verdict: wrong-answer
      find: "int sum = 0;\n    for (int row"
      replace: "float sum = 0;\n    for (int row"
    - name: no barrier in the tree
      verdict: shared-race
      find: __syncthreads();
      replace: ""
    - name: threads without a column give nothing
      verdict: uninitialised
      find: partial[t] = sum;
      replace: if (t < columns) partial[t] = sum;
    - name: the grid covers the rows, for the columns
      verdict: tail
      find: (columns + BLOCK_SIZE - 1)
      replace: (rows + BLOCK_SIZE - 1)

  tiled-transpose:
    - name: no barrier
      verdict: shared-race
      find: __syncthreads();
      replace: ""
    - name: each thread stores what it loaded
      verdict: technique
      find: if (left + y < columns && top + x < rows) out[(left + y) * rows + top + x] = tile[x][y];
      replace: if (top + y < rows && left + x < columns) out[(left + x) * rows + top + y] = tile[y][x];
    - name: the tiles are transposed but not moved
      verdict: wrong-answer
      find: out[(left + y) * rows + top + x]
      replace: out[(top + y) * rows + left + x]
    - name: the width of in is used for out
      verdict: out-of-bounds
      find: (left + y) * rows
      replace: (left + y) * columns

  transpose:
    - name: no tile
      verdict: technique
      timed: true
      edits:
        - {find: "tile[y][x] = in[", replace: "out[(left + x) * rows + top + y] = in["}
        - {find: "__syncthreads();", replace: "if (rows) return;"}
    - name: no padding, one element per thread
      verdict: technique
      timed: true
      file: tiled-transpose.cu
    - name: one element per thread
      verdict: slow
      find: BLOCK_ROWS 8
      replace: BLOCK_ROWS 32
    - name: a padding row instead of a padding column
      verdict: technique
      timed: true
      find: tile[TILE][TILE + 1]
      replace: tile[TILE + 1][TILE]
    - name: the grid is rounded down
      verdict: tail
      find: (columns + TILE - 1) / TILE
      replace: max(columns / TILE, 1)
