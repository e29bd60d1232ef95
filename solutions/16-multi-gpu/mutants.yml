format: 1
mutants:
  capture:
    - name: the graph has an odd number of steps
      verdict: wrong-answer
      find: STEPS_PER_GRAPH 50
      replace: STEPS_PER_GRAPH 51
    - name: the remaining steps are omitted
      verdict: wrong-answer
      find: enqueue_steps(cells, scratch, n, remainder, stream);
      replace: enqueue_steps(cells, scratch, n, remainder % 2, stream);
    - name: a graph of two steps
      verdict: technique
      find: STEPS_PER_GRAPH 50
      replace: STEPS_PER_GRAPH 2
    - name: one graph holds all the steps, and is launched once
      verdict: technique
      timed: true
      find: STEPS_PER_GRAPH 50
      replace: "STEPS_PER_GRAPH (step_count < 2 ? 2 : step_count / 2 * 2)"

  missing-edge:
    - name: the sum does not wait for the memset
      verdict: stream-race
      find: "{clear}"
      replace: "{}"
    - name: the values are overwritten while the sum reads them
      verdict: stream-race
      find: "{hash_left, hash_right, sum}"
      replace: "{hash_left, hash_right}"
    - name: the sum follows the update
      verdict: wrong-answer
      file: alternatives/missing-edge.cu
      edits:
        - find: sum_values<<<block_count, BLOCK_SIZE, 0, streams[0]>>>(values, checksum, n);
          replace: ""
        - find: cudaGraph_t graph;
          replace: >-
            sum_values<<<block_count, BLOCK_SIZE, 0, streams[0]>>>(values, checksum, n);
            cudaGraph_t graph;
    - name: an edge between two nodes that only read the same array
      verdict: technique
      find: "{clear}"
      replace: "{clear, hash_left}"

  two-devices:
    - name: the copy to the host waits for each device in turn
      verdict: technique
      find: cudaMemcpyAsync(out
      replace: cudaMemcpy(out
    - name: both halves run on device 0
      verdict: technique
      find: size_t bytes = count * sizeof *in;
      replace: |-
        size_t bytes = count * sizeof *in;
        #define cudaSetDevice(device) cudaSetDevice(0)
    - name: an empty part is launched
      verdict: launch-config
      find: if (count == 0) continue;
      replace: ""
    - name: only one stream is synchronized
      verdict: stream-race
      file: alternatives/two-devices.cu
      find: cudaStreamSynchronize(streams[device])
      replace: "device ? cudaSuccess : cudaStreamSynchronize(streams[0])"

  halo:
    - name: the streams do not wait for each other
      verdict: stream-race
      find: join_streams(parts);
      replace: ""
    - name: the halos of the other buffer are exchanged
      verdict: stream-race
      find: exchange_halos(parts, step % 2, width);
      replace: exchange_halos(parts, 1 - step % 2, width);
    - name: the host waits in every step
      verdict: technique
      find: join_streams(parts);
      replace: "for (subdomain part : parts) cudaStreamSynchronize(part.stream);"
    - name: the devices take turns
      verdict: technique
      find: launch_step(parts, device, step % 2, width);
      replace: launch_step(parts, device, step % 2, width), join_streams(parts);
    - name: the launch has the wrong current device
      verdict: wrong-device
      find: |-
        BLOCK_SIZE;
            CUDA_CHECK(cudaSetDevice(device));
      replace: BLOCK_SIZE;
