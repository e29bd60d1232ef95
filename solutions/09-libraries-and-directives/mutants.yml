format: 1
mutants:
  saxpy-cublas:
    - name: increments in bytes
      verdict: out-of-bounds
      find: x, 1, y, 1
      replace: x, sizeof(float), y, sizeof(float)
    - name: the factor is looked for on the device
      verdict: host-pointer
      find: CUBLAS_CHECK(
      replace: cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE); CUBLAS_CHECK(
    - name: x and y swapped
      verdict: input-changed
      find: x, 1, y, 1
      replace: y, 1, (float *)x, 1

  saxpy-openacc:
    - name: the loop is kept on the host
      verdict: device-pointer
      find: deviceptr(x, y)
      replace: deviceptr(x, y) if(0)
    - name: device memory is copied as if it were the host's
      verdict: device-pointer
      find: deviceptr(x, y)
      replace: copyin(x[0:n]) copy(y[0:n])
    - name: one iteration too many
      verdict: out-of-bounds
      find: i < n
      replace: i <= n
    - name: parallel without loop
      verdict: technique
      find: parallel loop
      replace: parallel
    - name: gangs alone
      verdict: technique
      timed: true
      find: parallel loop
      replace: parallel loop gang

  saxpy-openmp:
    - name: no target
      verdict: device-pointer
      find: target teams distribute parallel for simd is_device_ptr(x, y)
      replace: parallel for simd
    - name: nothing says where the arrays are
      verdict: host-pointer
      find: is_device_ptr(x, y)
      replace: ""
    - name: every team does the whole loop
      verdict: wrong-answer
      find: teams distribute parallel for simd is_device_ptr(x, y)
      replace: "teams is_device_ptr(x, y)\n#pragma omp parallel for"
    - name: one team
      verdict: technique
      find: teams distribute parallel
      replace: parallel
    - name: no simd
      verdict: slow
      find: for simd is
      replace: for is

  gemm:
    - name: written as if cuBLAS were row-major
      verdict: launch-config
      find: n, m, k, &one, b, n, a, k
      replace: m, n, k, &one, a, k, b, n
    - name: both inputs transposed
      verdict: transposed
      find: CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, b, n, a, k, &zero, c, n
      replace: CUBLAS_OP_T, CUBLAS_OP_T, m, n, k, &one, a, k, b, n, &zero, c, m
    - name: beta is 1
      verdict: uninitialised
      find: "&zero"
      replace: "&one"
    - name: TF32
      verdict: wrong-answer
      find: const float one
      replace: cublasSetMathMode(handle, CUBLAS_TF32_TENSOR_OP_MATH); const float one
    - name: a row at a time
      verdict: technique
      find: cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, b, n, a, k, &zero, c, n));
      replace: >-
        CUBLAS_STATUS_SUCCESS); for (int row = 0; row < m; row++)
        cublasSgemv(handle, CUBLAS_OP_N, n, k, &one, b, n, a + row * k, 1, &zero, c + row * n, 1);

  jacobi:
    - name: the result is never copied back
      verdict: wrong-answer
      find: copy(plate
      replace: copyin(plate
    - name: no reduction
      verdict: wrong-answer
      find: reduction(max:change)
      replace: ""
    - name: the changes are summed
      verdict: wrong-answer
      find: max:change
      replace: +:change
    - name: the smallest change is kept
      verdict: wrong-answer
      find: max:change
      replace: min:change
    - name: the lanes of a row have no reduction
      verdict: wrong-answer
      edits:
        - find: collapse(2) reduction
          replace: gang reduction
        - find: for (int x = 1; x < width - 1; x++) {
          replace: "\n#pragma acc loop vector\nfor (int x = 1; x < width - 1; x++) {"
    - name: both pairs of loops are in one region
      verdict: wrong-answer
      edits:
        - find: parallel loop collapse(2) reduction
          replace: "parallel reduction(max:change)\n{\n#pragma acc loop collapse(2) reduction"
        - find: "parallel loop collapse(2)\n"
          replace: "loop collapse(2)\n"
        - find: next[y * width + x];
          replace: next[y * width + x]; }
    - name: the copying loop is not distributed
      verdict: technique
      find: "parallel loop collapse(2)\n"
      replace: "parallel\n"
    - name: the copying loop is left to the compiler
      verdict: technique
      find: "parallel loop collapse(2)\n"
      replace: "kernels\n"
    - name: a section of one row
      verdict: out-of-bounds
      find: plate[0:cells]
      replace: plate[0:width]
    - name: the second array is in no clause
      verdict: host-pointer
      find: create(next[0:cells])
      replace: ""
    - name: the copying loop stays on the host
      verdict: wrong-answer
      find: "#pragma acc parallel loop collapse(2)\n"
      replace: ""
    - name: the data region is inside the loop
      verdict: technique
      edits:
        - find: "#pragma acc data copy(plate[0:cells]) create(next[0:cells])\n"
          replace: ""
        - find: sweep++) {
          replace: "sweep++)\n#pragma acc data copy(plate[0:cells]) create(next[0:cells])\n{"

  monte-carlo:
    - name: every path draws the same numbers
      verdict: wrong-answer
      find: seed, path, 0
      replace: seed, 0, 0
    - name: uniform numbers for normal ones
      verdict: wrong-answer
      find: curand_normal(
      replace: curand_uniform(
    - name: the generator is never set up
      verdict: uninitialised
      find: curand_init(seed, path, 0, &state);
      replace: ""
    - name: doubles in the loop
      verdict: technique
      find: expf(drift
      replace: exp((double)drift
    - name: a block of one thread for each path
      verdict: technique
      find: BLOCK_SIZE 256
      replace: BLOCK_SIZE 1
