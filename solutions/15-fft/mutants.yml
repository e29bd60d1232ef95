format: 1
mutants:
  fft:
    - name: the angle has the inverse transform's sign
      verdict: wrong-answer
      find: -(float)k / span
      replace: (float)k / span
    - name: no barrier between stages
      verdict: shared-race
      find: __syncthreads(); // The next stage
      replace: //
    - name: no bit reversal
      verdict: wrong-answer
      file: alternatives/fft.cu
      find: __brev(j) >> (32 - bit_count)
      replace: j
    - name: pi has five digits
      verdict: wrong-answer
      file: alternatives/fft.cu
      find: 3.14159265358979f
      replace: 3.1415f
    - name: each stage is also stored to global memory
      verdict: technique
      find: float2 a = source[butterfly];
      replace: float2 a = out[blockIdx.x * length + butterfly] = source[butterfly];

  convolve:
    - name: the result is not scaled
      verdict: wrong-answer
      find: 1.0f / length
      replace: 1.0f
    - name: the padding is too short, so the convolution wraps around
      verdict: wrong-answer
      find: while (length < out_length)
      replace: while (length < out_length - 1)
    - name: the last bin is not multiplied
      verdict: wrong-answer
      find: k >= bin_count
      replace: k >= bin_count - 1
    - name: the inverse transform writes straight to the output
      verdict: out-of-bounds
      find: (inverse, spectra, padded)
      replace: (inverse, spectra, out)
    - name: the spectra are not freed
      verdict: leak
      find: CUDA_CHECK(cudaFree(spectra));
      replace: ""
    - name: twice the padding that is needed
      verdict: technique
      find: while (length < out_length)
      replace: while (length < 2 * out_length)

  resample:
    - name: the coordinates miss the pixel's centre
      verdict: wrong-answer
      find: (x + 0.5f)
      replace: (float)x
    - name: the address mode is left as wrap
      verdict: wrong-answer
      find: sampler.addressMode[0] = sampler.addressMode[1] =
      replace: sampler.addressMode[0] =
    - name: point sampling
      verdict: wrong-answer
      find: cudaFilterModeLinear
      replace: cudaFilterModePoint
    - name: the array is not freed
      verdict: leak
      find: CUDA_CHECK(cudaFreeArray(array));
      replace: ""
    - name: the kernel blends two fetches itself
      verdict: technique
      file: alternatives/resample.cu
      edits:
        - find: out[i] = tex2D<float4>(texture, (i % out_width + 0.5) * in_width / out_width,
          replace: >-
            float u = (i % out_width + 0.5f) * in_width / out_width - 0.5f, w = u - floorf(u), v =
        - find: in_height / out_height);
          replace: >-
            in_height / out_height;
            float4 a = tex2D<float4>(texture, floorf(u) + 0.5f, v);
            float4 b = tex2D<float4>(texture, floorf(u) + 1.5f, v);
            out[i] = make_float4(a.x + w * (b.x - a.x), a.y + w * (b.y - a.y),
            a.z + w * (b.z - a.z), a.w + w * (b.w - a.w));
