format: 1
mutants:
  softmax:
    - name: the sums are not rescaled
      verdict: wrong-answer
      find: a.sum * __expf(a.maximum - maximum)
      replace: a.sum
    - name: the identity's maximum is -INFINITY
      verdict: not-finite
      find: "{-FLT_MAX, 0}"
      replace: "{-INFINITY, 0}"
    - name: the identity's maximum is 0
      verdict: wrong-answer
      find: "{-FLT_MAX, 0}"
      replace: "{0, 0}"
    - name: no barrier
      verdict: shared-race
      find: __syncthreads();
      replace: ""
    - name: a separate pass for the maximum
      verdict: technique
      timed: true
      find: state = merge_states(state, {in[j], 1});
      replace: >-
        state.maximum = fmaxf(state.maximum, in[j]);
        for (int j = threadIdx.x; j < columns; j += BLOCK_SIZE)
        state.sum += __expf(in[j] - state.maximum);

  layer-norm:
    - name: the variance is the mean square minus the squared mean
      verdict: wrong-answer
      edits:
        - find: row[k] -= mean;
          replace: ""
        - find: / columns + epsilon
          replace: / columns - mean * mean + epsilon
        - find: row[k] * scale
          replace: (row[k] - mean) * scale
    - name: epsilon is a constant
      verdict: wrong-answer
      find: + epsilon
      replace: + 1e-5F
    - name: the second reduction overwrites the first
      verdict: shared-race
      find: __syncthreads(); // The next call overwrites warp_sums.
      replace: ""
    - name: the row is read three times
      verdict: technique
      edits:
        - find: squares += row[k] * row[k];
          replace: >-
            { float centered = __ldcg(&in[k * BLOCK_SIZE + threadIdx.x]) - mean;
            squares += centered * centered; }
        - find: row[k] * scale
          replace: (__ldca(&in[j]) - mean) * scale

  quantized-matvec:
    - name: a byte is not sign-extended
      verdict: wrong-answer
      find: (signed char)(word >> 8)
      replace: (word >> 8 & 0xff)
    - name: one scale for each row
      verdict: wrong-answer
      find: index / GROUP_SIZE
      replace: row * columns / GROUP_SIZE
    - name: lanes with no weights leave before the shuffles
      verdict: warp-mask
      find: if (row >= rows)
      replace: if (row >= rows || lane * PER_LOAD >= columns)
    - name: a load for each byte
      verdict: technique
      find: sum += scales[index / GROUP_SIZE] * dot;
      replace: >-
        for (int k = 0; k < PER_LOAD; k++)
        sum += scales[index / GROUP_SIZE] * weights[index + k] * x[j + k];

  attention:
    - name: no causal mask within a batch
      verdict: wrong-answer
      find: first_key + batch + k > i
      replace: first_key + batch + k >= length
    - name: the accumulators are not rescaled
      verdict: wrong-answer
      file: alternatives/attention.warp.cu
      find: result.x * correction
      replace: result.x
    - name: the maximum is not subtracted
      verdict: wrong-answer
      file: alternatives/attention.warp.cu
      edits:
        - find: fmaxf(maximum, score)
          replace: "0"
    - name: a tile is overwritten while it is in use
      verdict: shared-race
      find: __syncthreads(); // The next iteration overwrites the tiles.
      replace: ""
    - name: memory for the score matrix
      verdict: wrong-answer
      file: alternatives/attention.warp.cu
      find: int heads, int length) {
      replace: >-
        int heads, int length) { float *scores;
        cudaMalloc(&scores, sizeof(float) * heads * length * length); cudaFree(scores);
    - name: each query loads its own keys and values
      verdict: technique
      file: alternatives/attention.warp.cu
      edits:
        - find: "float score = query.x * key_tile[k][lane].x + query.y * key_tile[k][lane].y;"
          replace: >-
            float2 key = keys[offset + (first_key + k) * WARP_SIZE];
            float score = query.x * key.x + query.y * key.y;

  gpt2:
    - name: a token does not attend to the cache
      verdict: wrong-answer
      find: position + 1
      replace: "1"
    - name: every layer uses the first layer's MLP bias
      verdict: wrong-answer
      find: model.down_bias + offset
      replace: model.down_bias
    - name: GELU from a quotient of exponentials
      verdict: not-finite
      find: tanhf(0.7978845608F * (u + 0.044715F * u * u * u))
      replace: >-
        [](float e) { return (e - 1) / (e + 1); }(expf(1.5957691216F * (u + 0.044715F * u * u * u)))
    - name: the maximum score is not subtracted
      verdict: wrong-answer
      file: alternatives/gpt2.cu
      find: scores[j] - maximum
      replace: scores[j]
    - name: the query overwrites its own input
      verdict: global-race
      find: "*query = scratch.qkv"
      replace: "*query = normalized"
    - name: scalar loads
      verdict: technique
      find: float4 a = weights[j], b = x[j];
      replace: >-
        const float *w = (const float *)weights + 4 * j;
        float4 a = {__ldg(w), __ldg(w + 1), __ldg(w + 2), __ldg(w + 3)}, b = x[j];
