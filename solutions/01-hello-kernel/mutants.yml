format: 1
mutants:
  greet:
    - name: blocks and threads swapped
      verdict: wrong-output
      find: <<<blocks, threads>>>
      replace: <<<threads, blocks>>>
    - name: no wait for the kernel
      verdict: wrong-output
      find: CUDA_CHECK(cudaDeviceSynchronize());
      replace: ""
    - name: blockDim instead of blockIdx
      verdict: wrong-output
      find: blockIdx.x
      replace: blockDim.x
    - name: one thread prints for its whole block
      verdict: wrong-answer
      edits:
        - find: greet_kernel(void) {
          replace: greet_kernel(int threads) { for (int t = 0; t < threads; t++)
        - find: threadIdx.x
          replace: t
        - find: <<<blocks, threads>>>()
          replace: <<<blocks, 1>>>(threads)

  round-trip:
    - name: the launch goes unchecked
      verdict: wrong-answer
      find: error = cudaGetLastError();
      replace: ""
    - name: an early return leaks
      verdict: leak
      find: error = cudaGetLastError();
      replace: if ((error = cudaGetLastError())) return error;
    - name: an element count as a byte count in the copy back
      verdict: tail
      find: d_squares, bytes, cudaMemcpyDeviceToHost
      replace: d_squares, n, cudaMemcpyDeviceToHost
    - name: the kernel gets the host's array
      verdict: host-pointer
      find: (d_values, d_squares, n)
      replace: (values, d_squares, n)
    - name: a wait in place of cudaGetLastError
      verdict: wrong-answer
      find: error = cudaGetLastError();
      replace: error = cudaDeviceSynchronize();
    - name: an error of its own in place of the launch's
      verdict: wrong-answer
      find: error = cudaGetLastError();
      replace: if (cudaGetLastError() != cudaSuccess) error = cudaErrorUnknown;

  mend-memory:
    - name: an element count as a byte count in an allocation
      verdict: out-of-bounds
      find: (&d_sum, bytes)
      replace: (&d_sum, n)
    - name: the wrong direction
      verdict: bad-copy
      find: cudaMemcpyDeviceToHost
      replace: cudaMemcpyHostToDevice
    - name: a missing free
      verdict: leak
      find: CUDA_CHECK(cudaFree(d_sum));
      replace: ""
    - name: the host reads device memory
      verdict: device-pointer
      find: CUDA_CHECK(cudaMemcpy(sum, d_sum, bytes, cudaMemcpyDeviceToHost));
      replace: for (int i = 0; i < n; i++) sum[i] = d_sum[i];
    - name: the host computes most of the results
      verdict: wrong-answer
      edits:
        - find: (d_a, d_b, d_sum, n)
          replace: (d_a, d_b, d_sum, n / 4 + 1)
        - find: d_sum, bytes, cudaMemcpyDeviceToHost));
          replace: >-
            d_sum, (n / 4 + 1) * sizeof(int), cudaMemcpyDeviceToHost)); for (int i = n / 4 + 1; i <
            n; i++) sum[i] = a[i] + b[i];

  saxpy:
    - name: no bounds check
      verdict: out-of-bounds
      find: if (i < n)
      replace: ""
    - name: the grid is rounded down
      verdict: tail
      find: (n + BLOCK_SIZE - 1) / BLOCK_SIZE
      replace: n / BLOCK_SIZE
    - name: one block as large as the array
      verdict: launch-config
      find: <<<blocks, BLOCK_SIZE>>>
      replace: <<<1, n>>>
    - name: one block loops over everything
      verdict: technique
      timed: true
      edits:
        - find: if (i < n)
          replace: for (; i < n; i += blockDim.x)
        - find: <<<blocks, BLOCK_SIZE>>>
          replace: <<<1, 1024>>>
    - name: a block for each element
      verdict: technique
      find: BLOCK_SIZE 256
      replace: BLOCK_SIZE 1
    - name: blocks of 32 threads
      verdict: slow
      find: BLOCK_SIZE 256
      replace: BLOCK_SIZE 32
    - name: a fixed grid with no loop
      verdict: tail
      find: <<<blocks, BLOCK_SIZE>>>
      replace: <<<1024, 1024>>>
    - name: the blocks grow with the array, and not the grid
      verdict: launch-config
      find: <<<blocks, BLOCK_SIZE>>>
      replace: <<<1024, (n + 1023) / 1024>>>
    - name: one block of a full grid does all the work
      verdict: technique
      find: if (i < n)
      replace: if (blockIdx.x == 0) for (; i < n; i += blockDim.x)
