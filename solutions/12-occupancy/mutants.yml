format: 1
mutants:
  diagnose-edges:
    - name: the grid's dimensions are not exchanged
      verdict: wrong-answer
      find: grid((width + block.x - 1) / block.x, (height +
      replace: grid((height + block.x - 1) / block.x, (width +
    - name: the last row reads below the image
      verdict: out-of-bounds
      find: min(row + 1, height - 1)
      replace: (row + 1)
    - name: blocks of 16 by 16, with the lanes still along a column
      verdict: technique
      edits:
        - {find: "int column = blockIdx.x", replace: "int row = blockIdx.x"}
        - {find: "int row = blockIdx.y", replace: "int column = blockIdx.y"}
        - {find: "block(32, 8)", replace: "block(16, 16)"}
        - find: grid((width + block.x - 1) / block.x, (height +
          replace: grid((height + block.x - 1) / block.x, (width +

  diagnose-gram:
    - name: the padding is a multiple of the bank count
      verdict: technique
      find: GRAM_SIZE + 1]
      replace: GRAM_SIZE + 32]
    - name: the second factor is read along a row
      verdict: wrong-answer
      find: tile[column][k]
      replace: tile[k][column]
    - name: the second factor comes from global memory
      verdict: technique
      find: tile[column][k]
      replace: matrices[(blockIdx.x * GRAM_SIZE + column) * GRAM_SIZE + k]

  diagnose-springs:
    - name: one constant is still a double
      verdict: technique
      find: 0.2f
      replace: "0.2"
    - name: half as many steps, of twice the length
      verdict: wrong-answer
      edits:
        - {find: 0.05f, replace: 0.1f}
        - {find: step++, replace: step += 2}
    - name: the cubic term is dropped
      verdict: wrong-answer
      find: 0.4f
      replace: 0.0f

  spills:
    - name: constant indices, but still blocks of 1024
      verdict: technique
      timed: true
      find: BLOCK_SIZE 128
      replace: BLOCK_SIZE 1024
    - name: the launch bounds are removed from blocks of 1024
      verdict: launch-config
      edits:
        - {find: BLOCK_SIZE 128, replace: BLOCK_SIZE 1024}
        - {find: __launch_bounds__(BLOCK_SIZE), replace: ""}
    - name: every power is stored
      verdict: out-of-bounds
      find: if (k < power_count)
      replace: ""
    - name: a pass over the samples for every two powers
      verdict: technique
      file: alternatives/spills.cu
      find: GROUP_SIZE 16
      replace: GROUP_SIZE 2

  more-warps:
    - name: more blocks, but the array still has the maximum size
      verdict: technique
      timed: true
      find: shared_bytes = bin_count
      replace: shared_bytes = MAX_BIN_COUNT
    - name: a small array, but still one block for each SM
      verdict: technique
      find: sm_count * blocks_per_sm
      replace: sm_count
    - name: the array is too small for the maximum bin count
      verdict: out-of-bounds
      find: shared_bytes = bin_count
      replace: shared_bytes = 1024
    - name: no private bins
      verdict: technique
      find: "&bins[labels[i]]"
      replace: "&counts[labels[i]]"

  more-work:
    - name: batches of four
      verdict: technique
      timed: true
      edits:
        - {find: BATCH_SIZE 16, replace: BATCH_SIZE 4}
    - name: unrolled, but each load follows a store
      verdict: technique
      find: convert_to_gray(values[k])
      replace: convert_to_gray(in[i + k * thread_count])
    - name: the remainder is omitted
      verdict: wrong-answer
      find: for (; i < n; i += thread_count)
      replace: if (i < n)
    - name: the last batch is not whole
      verdict: out-of-bounds
      find: i + (BATCH_SIZE - 1) * thread_count < n
      replace: i < n
