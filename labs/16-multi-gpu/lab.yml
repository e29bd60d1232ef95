format: 1
title: Graphs and several GPUs

tasks:
  - name: capture
    title: Capture a launch-bound loop into a graph
    correctness: {ragged: 0, long: 0}
    errors: [leak]
    technique:
      - name: a graph is built once and replayed
        points: 3
        measure: &host-work graph_nodes + launches - min(graph_operations, launches)
        per: launches
        at_most: 0.6
        unit: graph nodes and direct launches per kernel that runs
        advice: &replay-advice A node costs the host about as much as a launch, so a graph pays only
          if it is replayed. Instantiate one graph of at most 256 steps, and launch it repeatedly.
        and:
          - &kernel-per-step
            measure: launches
            per: steps
            at_least: 1
            unit: kernels per step
            advice: Keep a kernel for each step. This task changes how they are launched.
      - name: each graph launch runs several steps
        points: 3
        measure: graph_launches
        per: steps
        at_most: 0.15
        unit: graph launches per step
        advice: Launching a graph costs the host about as much as launching one kernel. Put at least
          10 steps in the graph.
        and:
          - measure: *host-work
            per: launches
            at_most: 0.6
            unit: graph nodes and direct launches per kernel that runs
            advice: *replay-advice
          - *kernel-per-step
    speed:
      points: 4
      yardstick: graph
      cards:
        H100: {floor: 0.32, target: 0.42}
    hints:
      - Move the loop into a function that enqueues a given number of steps in a given stream. The
        same function then serves the capture and the remaining steps.
      - A graph stores each kernel's arguments. Which buffer holds the values after one replay, and
        which one does the next replay read?
      - Capture an even number of steps, such as 50, in a stream that you create. Launch the graph
        step_count / 50 times, enqueue step_count % 50 steps directly, and copy back if that is odd.
    hints_for:
      wrong-answer: Captured launches do not run until the graph is launched. Is the number of steps
        in the graph even, and do you run the remainder?
      slow: Instantiate once, put 20 to 200 steps in the graph, and synchronize only at the end.

  - name: missing-edge
    title: Fix the missing edges of a graph
    correctness: {small: 3, large: 3}
    errors: [leak]
    technique:
      - name: independent nodes remain concurrent
        points: 4
        measure: serial_launches
        at_most: 2
        unit: kernels on the longest chain of dependencies
        advice: Two nodes need an edge only if one writes memory that the other reads or writes.
          Nodes that only read the same array need none.
        and:
          - measure: concurrent_launches
            at_least: 3
            unit: kernels that can run concurrently with another
            advice: Keep the four kernels. Three of them do not depend on each other.
          - measure: graph_operations - launches
            at_least: 0.5
            unit: graph nodes besides the kernels
            advice: Keep the memset and all the kernels in the graph, and order them with edges.
          - measure: graph_launches
            at_most: 1
            unit: graph launches
            advice: Keep the work in one graph, and order it with edges.
    hints:
      - List what each of the five nodes reads and writes. Two nodes conflict if they access the
        same memory and at least one of them writes it.
      - Two edges are missing, and both involve sum_values. One is a write-after-read dependency.
      - sum_values depends on `clear`. subtract_hashes overwrites `values`, so it must depend on the
        node that add_kernel returns for sum_values.
    hints_for:
      stream-race: The order in which nodes are added means nothing. Only a path of edges orders two
        nodes.

  - name: two-devices
    title: Split work over two devices
    devices: 2
    correctness: {ragged: 0, large: 0}
    errors: [leak]
    technique:
      - name: each device computes half of the results
        points: 5
        measure: 100 * max_device_store_bytes
        per: result_bytes
        at_most: 65
        unit: percent of the results stored by one device
        advice: &partition-advice Partition the data evenly, and call cudaSetDevice before each
          launch.
      - name: the devices compute at the same time
        points: 5
        measure: device_speedup
        at_least: 1.5
        unit: times the speed of one device
        advice: The host must not wait for one device before it has launched on the other.
          cudaMemcpy to the host, cudaFree and the synchronization calls all wait.
        and:
          - &half-of-the-results
            measure: 100 * max_device_store_bytes
            per: result_bytes
            at_most: 65
            unit: percent of the results stored by one device
            advice: *partition-advice
          - &parallel-blocks
            measure: parallel_blocks
            at_least: 3.5
            unit: blocks effectively working in parallel
            advice: A block runs on one streaming multiprocessor (SM), and here very few blocks
              execute most of the instructions. Partition the data among many blocks.
          - &active-lanes
            measure: thread_instructions
            per: warp_instructions
            at_least: 8
            unit: active threads per warp on average
            advice: A warp executes 32 threads together, and here most of them are inactive. Use
              blocks of 128 to 512 threads, and give every thread part of the work.
    hints:
      - cudaSetDevice selects the device of the allocations and launches that follow. Each device
        needs its own buffer, for its own half.
      - Use two loops over the devices. The first only enqueues, with cudaMemcpyAsync. The second
        waits and frees.
      - Device d takes the elements from n * d / 2 up to n * (d + 1) / 2. Skip a device whose part
        is empty, and call cudaSetDevice before each cudaDeviceSynchronize.
    hints_for:
      wrong-device: Memory and streams belong to the device that was current when they were created.
      launch-config: When n is 1, one device has no elements, and a grid cannot be empty.
      stream-race: cudaDeviceSynchronize waits for the current device only.

  - name: halo
    title: A halo exchange with peer copies
    devices: 2
    correctness: {small: 2, ragged: 1, large: 1}
    errors: [leak]
    technique:
      - name: the devices exchange only their halos
        points: 3
        measure: peer_bytes + h2d_bytes + d2h_bytes
        per: minimum_peer_bytes
        at_most: 3
        unit: times the minimum bytes transferred
        advice: Keep each subdomain on its device, and copy only one row each way in a step.
        and:
          - &peer-copies
            measure: peer_copies
            per: steps
            at_least: 0.5
            unit: peer copies per step
            advice: Copy each boundary row from device to device, with cudaMemcpyPeerAsync.
          - *half-of-the-results
          - *parallel-blocks
          - *active-lanes
      - name: both devices work at once, and the host does not wait
        points: 3
        measure: device_speedup
        at_least: 1.5
        unit: times the speed of one device
        advice: A device's kernel needs only the other's previous step. Record both events before
          you enqueue either of this step's kernels.
        and:
          - measure: host_stalls
            per: steps
            at_most: 0.2
            unit: host synchronizations per step
            advice: While the host waits, both devices run out of work. Make each stream wait for
              the other's event with cudaStreamWaitEvent, and synchronize after the last step.
          - *peer-copies
          - *half-of-the-results
    hints:
      - Row 0 of a buffer is a halo, so a device's own rows start at buffers[i] + width. Device 0
        needs row 1 of device 1 in its row row_count + 1. Device 1 needs row row_count of device 0
        in its row 0. The two outer halos stay zero.
      - Get it correct first, by synchronizing both streams before each exchange. Then replace that
        by events.
      - In each step, record each device's event in its stream, and then make each stream wait for
        the other's event. Enqueue in each stream the copy into its own halo, and then its kernel.
    hints_for:
      stream-race: A copy must follow the kernel that wrote its source, and precede the kernel that
        reads its destination. Which of those is in the other device's stream?
      wrong-device: Call cudaSetDevice before each launch, and record each event in a stream of its
        own device.
      wrong-answer: Exchange the halos of the buffer that the step reads. The final values are in
        buffers[step_count % 2].
