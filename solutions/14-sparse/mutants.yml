format: 1
mutants:
  csr:
    - name: x is indexed by the nonzero's index, not its column
      verdict: out-of-bounds
      find: x[a.columns[i]]
      replace: x[i]
    - name: only the first 32 nonzeros of a row
      verdict: wrong-answer
      find: int end = a.row_offsets[row + 1];
      replace: int end = min(a.row_offsets[row + 1], a.row_offsets[row] + WARP_SIZE);
    - name: empty rows are not written
      verdict: wrong-answer
      find: if (lane == 0)
      replace: if (lane == 0 && end > a.row_offsets[row])
    - name: the matrix is taken to be square
      verdict: wrong-answer
      find: if (row >= a.row_count)
      replace: if (row >= min(a.row_count, a.column_count))
    - name: a thread for each row
      verdict: technique
      file: alternatives/csr.cu
      find: "#define GROUP_SIZE 4"
      replace: "#define GROUP_SIZE 1"

  ell:
    - name: the conversion writes in row-major order
      verdict: wrong-answer
      find: slot * ell.row_count + row
      replace: row * ell.width + slot
    - name: the padding is not written
      verdict: wrong-answer
      find: slot < ell.width
      replace: slot < length
    - name: the padding's column indexes x
      verdict: out-of-bounds
      find: if (column == ELL_PADDING) break;
      replace: ""
    - name: a warp for each row
      verdict: technique
      edits:
        - find: if (row >= a.row_count) return;
          replace: row /= WARP_SIZE; if (row >= a.row_count) return;
        - find: for (int slot = 0; slot < a.width; slot++)
          replace: for (int slot = threadIdx.x % WARP_SIZE; slot < a.width; slot += WARP_SIZE)
        - find: y[row] = sum;
          replace: >-
            for (int bit = 1; bit < WARP_SIZE; bit *= 2) sum += __shfl_xor_sync(ALL_LANES, sum, bit);
            if (threadIdx.x % WARP_SIZE == 0) y[row] = sum;
        - find: count_blocks(a.row_count)
          replace: count_blocks(a.row_count * WARP_SIZE)

  skewed:
    - name: y is not zeroed
      verdict: uninitialised
      find: CUDA_CHECK(cudaMemsetAsync(y, 0, a.row_count * sizeof(float)));
      replace: ""
    - name: a row that spans warps is updated without an atomic
      verdict: global-race
      find: atomicAdd(&y[row], sum)
      replace: y[row] += sum
    - name: the search stops at an empty row
      verdict: wrong-answer
      find: if (row_offsets[middle] <= index)
      replace: if (row_offsets[middle] == index) return middle; if (row_offsets[middle] < index)
    - name: the scan crosses rows
      verdict: wrong-answer
      find: lane >= offset && lower_row == row
      replace: lane >= offset && lower_row >= 0
    - name: an atomic for each nonzero
      verdict: technique
      edits:
        - find: offset < WARP_SIZE; offset *= 2
          replace: offset < 1; offset *= 2
        - find: row >= 0 && is_segment_end
          replace: row >= 0 && (is_segment_end || next_row == row)
    - name: every thread searches all the rows
      verdict: slow
      find: first_rows[tile], first_rows[tile + 1]
      replace: 0, a.row_count - 1
    - name: a warp for each row
      verdict: technique
      timed: true
      file: csr.cu
      find: void spmv_csr(csr_matrix a, const float *x, float *y)
      replace: void spmv_skewed(csr_matrix a, const float *x, float *y, int *)

  cusparse:
    - name: the workspace is not freed
      verdict: leak
      find: CUDA_CHECK(cudaFree(workspace));
      replace: ""
    - name: beta is 1
      verdict: uninitialised
      find: beta = 0
      replace: beta = 1
    - name: x has as many elements as y
      verdict: launch-config
      find: "&input, a.column_count"
      replace: "&input, a.row_count"
    - name: a kernel computes y
      verdict: wrong-answer
      file: csr.cu
      find: void spmv_csr(
      replace: void spmv_cusparse(

  bfs:
    - name: the level is tested and set without an atomic
      verdict: global-race
      find: atomicCAS(&levels[neighbor], UNREACHED, level) == UNREACHED
      replace: levels[neighbor] == UNREACHED && (levels[neighbor] = level) > 0
    - name: the frontier's size is incremented without an atomic
      verdict: global-race
      find: atomicAdd(next_size, 1)
      replace: (*next_size)++
    - name: a volatile pointer in place of the atomic
      verdict: global-race
      find: atomicCAS(&levels[neighbor], UNREACHED, level) == UNREACHED
      replace: >-
        ((volatile int *)levels)[neighbor] == UNREACHED &&
        (((volatile int *)levels)[neighbor] = level) > 0
    - name: one block expands the first 256 vertices of the frontier
      verdict: wrong-answer
      find: <<<block_count, BLOCK_SIZE
      replace: <<<min(block_count, 1), BLOCK_SIZE
    - name: every level inspects every vertex
      verdict: technique
      edits:
        - find: if (entry >= frontier_size) return;
          replace: >-
            if (entry >= graph.vertex_count || ((volatile int *)levels)[entry] != level - 1) return;
        - find: frontier[entry]
          replace: entry
        - find: (frontier_size + BLOCK_SIZE - 1)
          replace: (graph.vertex_count + BLOCK_SIZE - 1)
