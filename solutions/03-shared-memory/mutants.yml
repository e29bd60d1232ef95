format: 1
mutants:
  reverse-static:
    - name: no barrier
      verdict: shared-race
      find: __syncthreads();
      replace: ""
    - name: the last chunk is mirrored as a whole one
      verdict: leftovers
      find: tile[count - 1 - t]
      replace: tile[CHUNK - 1 - t]
    - name: the global index is used in the tile
      verdict: out-of-bounds
      find: tile[t] =
      replace: tile[start + t] =
    - name: the chunk is held in registers
      verdict: technique
      edits:
        - find: __shared__ int tile[CHUNK];
          replace: int kept = 0;
        - find: tile[t] = values[start + t]
          replace: kept = values[start + count - 1 - t]
        - find: tile[count - 1 - t]
          replace: kept
    - name: the tile is not shared
      verdict: leftovers
      find: __shared__ int
      replace: int
    - name: a tile of floats
      verdict: wrong-answer
      find: int tile
      replace: float tile

  reverse-dynamic:
    - name: an element count as a byte count at the launch
      verdict: out-of-bounds
      find: width * sizeof(float)
      replace: width
    - name: a thread for each element of a row
      verdict: launch-config
      find: <<<height, BLOCK_SIZE,
      replace: <<<height, width,
    - name: a static array for the longest row
      verdict: technique
      edits:
        - find: extern __shared__ float tile[];
          replace: __shared__ float tile[10000];
        - find: width * sizeof(float)
          replace: "0"
    - name: shared memory is requested and not used
      verdict: technique
      edits:
        - find: "x < width; x += blockDim.x) tile[x] = row[x];"
          replace: "x < width / 2; x += blockDim.x) {
            float left = row[x]; row[x] = row[width - 1 - x]; row[width - 1 - x] = left; }"
        - find: row[x] = tile[width - 1 - x];
          replace: (void)tile;

  stencil:
    - name: a tile with only one halo
      verdict: out-of-bounds
      find: int tile[TILE_SIZE]
      replace: int tile[BLOCK_SIZE + RADIUS]
    - name: elements beyond the array are uninitialized
      verdict: uninitialised
      find: "tile[slot] = source >= 0 && source < n ? in[source] : 0;"
      replace: if (source >= 0 && source < n) tile[slot] = in[source];
    - name: the window is one short
      verdict: wrong-answer
      find: k <= 2 * RADIUS
      replace: k < 2 * RADIUS
    - name: the window is read from global memory
      verdict: technique
      find: sum += tile[threadIdx.x + k];
      replace: if (i + k >= RADIUS && i + k - RADIUS < n) sum += in[i + k - RADIUS];
    - name: a tile of floats
      verdict: wrong-answer
      find: int tile
      replace: float tile
    - name: at most 4096 blocks, with no loop
      verdict: wrong-answer
      find: (n + BLOCK_SIZE - 1) / BLOCK_SIZE
      replace: min((n + BLOCK_SIZE - 1) / BLOCK_SIZE, 4096)
    - name: one block loops over the tiles
      verdict: technique
      edits:
        - find: int start = blockIdx.x * BLOCK_SIZE;
          replace: for (int start = 0; start < n; start += BLOCK_SIZE) { __syncthreads();
        - find: out[i] = sum;
          replace: out[i] = sum; }
        - find: if (i >= n) return;
          replace: if (i >= n) continue;
        - find: <<<blocks,
          replace: <<<min(blocks, 1),
    - name: a sliding window in registers
      verdict: technique
      find: int start = blockIdx.x * BLOCK_SIZE;
      replace: >-
        int start = blockIdx.x * BLOCK_SIZE, first = 32 * (start + threadIdx.x), total = 0; for (int
        j = first - 2 * RADIUS; first < n && j < min(first + 32, n); j++) { if (j + RADIUS >= 0 && j
        + RADIUS < n) total += in[j + RADIUS]; if (j >= first) out[j] = total; if (j >= first && j
        >= RADIUS) total -= in[j - RADIUS]; } if (n) return;

  convolution:
    - name: the halo's corner is not loaded
      verdict: uninitialised
      find: tile[r][c] = in
      replace: if (r < TILE || c < TILE) tile[r][c] = in
    - name: the filter is transposed
      verdict: wrong-answer
      find: weights[r][c] *
      replace: weights[c][r] *
    - name: no barrier
      verdict: shared-race
      find: __syncthreads();
      replace: ""
    - name: the filter stays in global memory
      verdict: technique
      find: __constant__
      replace: __device__
    - name: the filter is copied to shared memory
      verdict: technique
      edits:
        - find: int top = blockIdx.y * TILE;
          replace: "int top = blockIdx.y * TILE; __shared__ float near[FILTER_WIDTH][FILTER_WIDTH];
            if (max(threadIdx.x, threadIdx.y) < FILTER_WIDTH)
            near[threadIdx.y][threadIdx.x] = weights[threadIdx.y][threadIdx.x];"
        - find: weights[r][c] *
          replace: near[r][c] *

  histogram:
    - name: the shared bins are never zeroed
      verdict: uninitialised
      find: for (int bin = threadIdx.x; bin < BIN_COUNT; bin += blockDim.x) counts[bin] = 0;
      replace: ""
    - name: no barrier after zeroing the bins
      verdict: shared-race
      find: __syncthreads(); // No counting
      replace: // No counting
    - name: a plain increment of the shared bins
      verdict: shared-race
      find: atomicAdd(&counts[bytes[i]], 1);
      replace: counts[bytes[i]]++;
    - name: a plain addition to the global bins
      verdict: global-race
      find: atomicAdd(&bins[bin], counts[bin]);
      replace: bins[bin] += counts[bin];
    - name: private bins, a thread for each byte
      verdict: technique
      timed: true
      find: MAX_BLOCKS 1024
      replace: MAX_BLOCKS (1 << 30)
    - name: private bins of 16 bits
      verdict: wrong-answer
      edits:
        - {find: MAX_BLOCKS 1024, replace: MAX_BLOCKS 16}
        - {find: "counts[bin]);", replace: "(unsigned short)counts[bin]);"}
