format: 1
mutants:
  pinned:
    - name: the host reads the results without waiting
      verdict: stream-race
      find: CUDA_CHECK(cudaStreamSynchronize(stream));
      replace: ""
    - name: asynchronous copies of pageable memory
      verdict: technique
      edits:
        - {find: "CUDA_CHECK(cudaMallocHost(&pinned, bytes));", replace: "pinned = (unsigned *)malloc(bytes);"}
        - {find: "CUDA_CHECK(cudaFreeHost(pinned));", replace: "free(pinned);"}
    - name: the launch does not name the stream
      verdict: technique
      find: BLOCK_SIZE, 0, stream>>>
      replace: BLOCK_SIZE>>>
    - name: a stream of its own, in place of the caller's
      verdict: technique
      find: CUDA_CHECK(cudaMallocHost(&pinned, bytes));
      replace: CUDA_CHECK(cudaMallocHost(&pinned, bytes)); CUDA_CHECK(cudaStreamCreate(&stream));
    - name: the pinned buffer is never freed
      verdict: leak
      find: CUDA_CHECK(cudaFreeHost(pinned));
      replace: ""
    - name: cudaFree for pinned memory
      verdict: bad-free
      find: cudaFreeHost(pinned)
      replace: cudaFree(pinned)

  mend-events:
    - name: the side stream is never waited for
      verdict: stream-race
      find: CUDA_CHECK(cudaStreamWaitEvent(main_stream, side_done));
      replace: ""
    - name: the event is recorded in the stream that waits
      verdict: stream-race
      find: cudaEventRecord(uploaded, main_stream)
      replace: cudaEventRecord(uploaded, side_stream)
    - name: the event is recorded too late
      verdict: technique
      find: (d_in, d_few, n, few);
      replace: (d_in, d_few, n, few); cudaEventRecord(uploaded, main_stream);
    - name: the host waits for an event
      verdict: technique
      find: CUDA_CHECK(cudaStreamWaitEvent(main_stream, side_done));
      replace: >-
        CUDA_CHECK(cudaStreamWaitEvent(main_stream, side_done));
        CUDA_CHECK(cudaEventSynchronize(side_done));
    - name: the default stream orders the subtraction
      verdict: technique
      edits:
        - find: CUDA_CHECK(cudaStreamWaitEvent(main_stream, side_done));
          replace: ""
        - find: subtract_kernel<<<blocks, BLOCK_SIZE, 0, main_stream>>>
          replace: subtract_kernel<<<blocks, BLOCK_SIZE>>>

  pipeline:
    - name: work is left on unsynchronised streams
      verdict: stream-race
      find: CUDA_CHECK(cudaStreamSynchronize(streams[s]));
      replace: ""
    - name: the last chunk is as long as the others
      verdict: bad-copy
      find: min(chunk, n - first)
      replace: chunk
    - name: the kernels stay in the default stream
      verdict: technique
      timed: true
      find: BLOCK_SIZE, 0, stream>>>
      replace: BLOCK_SIZE>>>
    - name: one stream
      verdict: technique
      timed: true
      find: STREAMS 4
      replace: STREAMS 1
    - name: only the first chunk is in another stream
      verdict: technique
      find: first / chunk % STREAMS
      replace: first > 0

  double-buffer:
    - name: both streams use the same buffers
      verdict: stream-race
      find: queue_chunk(slots[first / chunk % SLOTS],
      replace: queue_chunk({slots[0].in, slots[0].out, slots[first / chunk % SLOTS].stream},
    - name: the input that two chunks share is forgotten
      verdict: uninitialised
      find: out_bytes + sizeof(unsigned)
      replace: out_bytes
    - name: each slot takes the whole budget
      verdict: wrong-answer
      find: / SLOTS - 1
      replace: "- 1"
    - name: one slot
      verdict: technique
      find: SLOTS 2
      replace: SLOTS 1
    - name: a __device__ array in place of buffers within the budget
      verdict: technique
      edits:
        - find: "#define SLOTS 2"
          replace: "#define SLOTS 2\n__device__ unsigned buffers[SLOTS][2][4097];"
        - {find: "max_chunk < (size_t)n ? (int)max_chunk : n;", replace: "4096;"}
        - find: CUDA_CHECK(cudaMalloc(&slots[s].in, (chunk + 1) * sizeof(unsigned)));
          replace: cudaGetSymbolAddress((void **)&slots[s].in, buffers); slots[s].in += s * 2 * 4097;
        - find: CUDA_CHECK(cudaMalloc(&slots[s].out, chunk * sizeof(unsigned)));
          replace: slots[s].out = slots[s].in + 4097;
        - {find: "CUDA_CHECK(cudaFree(slots[s].in));", replace: ""}
        - {find: "CUDA_CHECK(cudaFree(slots[s].out));", replace: ""}
