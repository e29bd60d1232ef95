format: 1
mutants:
  to-half:
    - name: no clamp
      verdict: wrong-answer
      find: fminf(fmaxf(value, -HALF_LARGEST), HALF_LARGEST)
      replace: value
    - name: truncated, not rounded
      verdict: wrong-answer
      find: __float2half(
      replace: __float2half_rz(
    - name: the rounding error is computed in FP16
      verdict: wrong-answer
      find: value - __half2float(nearest)
      replace: __float2half(value) - nearest
    - name: only what lies past 65520 is clamped
      verdict: not-finite
      find: fminf(fmaxf(value, -HALF_LARGEST), HALF_LARGEST)
      replace: "fabsf(value) > 65520 ? copysignf(HALF_LARGEST, value) : value"

  accumulate:
    - name: the products are still halves
      verdict: not-finite
      find: u.x * v.x + u.y * v.y
      replace: __half2float((half)u.x * (half)v.x) + __half2float((half)u.y * (half)v.y)
    - name: pairs are counted as if they were halves
      verdict: out-of-bounds
      find: columns / 2
      replace: columns
    - name: one half per load
      verdict: technique
      edits:
        - {find: columns / 2, replace: columns}
        - find: u = __half22float2(a_pairs[i]), v = __half22float2(x_pairs[i])
          replace: u = {((half *)a_pairs)[i], 0}, v = {((half *)x_pairs)[i], 0}

  one-tile:
    - name: B is read by rows
      verdict: wrong-answer
      find: wmma::col_major
      replace: wmma::row_major
    - name: the accumulator is uninitialized
      verdict: uninitialised
      find: wmma::load_matrix_sync(sum, c, c_stride, wmma::mem_row_major);
      replace: ""
    - name: a stride in bytes
      verdict: out-of-bounds
      find: a_part, a, a_stride
      replace: a_part, a, a_stride * sizeof(half)
    - name: only one lane stores
      verdict: warp-mask
      find: wmma::store_matrix_sync
      replace: if (threadIdx.x == 0) wmma::store_matrix_sync
    - name: a scalar loop beside an unused mma_sync
      verdict: technique
      edits:
        - find: wmma::store_matrix_sync(c, sum, c_stride, wmma::mem_row_major);
          replace: >-
            if (sum.x[0] > 1e30F) return; for (int i = threadIdx.x; i < 256; i += 32) for (int k =
            0; k < 16; k++) c[i / 16 * c_stride + i % 16] += (float)a[i / 16 * a_stride + k] *
            (float)b[i % 16 * b_stride + k];
        - find: wmma::load_matrix_sync(sum, c, c_stride, wmma::mem_row_major);
          replace: wmma::fill_fragment(sum, 0);

  hgemm:
    - name: no barrier
      verdict: shared-race
      find: __syncthreads();
      replace: ""
    - name: tiles past the edge are stored
      verdict: out-of-bounds
      find: if (row < m && column < n)
      replace: ""
    - name: no zeros past the end of k
      verdict: uninitialised
      find: "*(uint4 *)to = make_uint4(0, 0, 0, 0);"
      replace: "{}"
    - name: a tile for each warp
      verdict: technique
      file: alternatives/hgemm.cu
      timed: true
      find: PARTS 4
      replace: PARTS 1
    - name: no padding
      verdict: slow
      find: PAD 8
      replace: PAD 0
    - name: synchronous copies
      verdict: slow
      find: __pipeline_memcpy_async(to, &matrix[(top + row) * width + left + column], 16);
      replace: "*(uint4 *)to = *(const uint4 *)&matrix[(top + row) * width + left + column];"
