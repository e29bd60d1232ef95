format: 1
title: FFT and textures

tasks:
  - name: fft
    title: An FFT in shared memory
    correctness:
      short: 2
      medium: 2
      longest: 1
    technique:
      - name: a fast transform, with its stages in shared memory
        points: 5
        measure: fp32_flops + fp64_flops
        per: point_count
        at_most: 2000
        unit: floating-point operations per point
        advice: Summing the definition takes 2048 complex multiply-adds for each point. An FFT takes
          11 stages, with one butterfly for every two points.
        and:
          - measure: global_store_sectors * 4
            per: point_count
            at_most: 4.5
            unit: sectors stored per sector of output
            advice: Keep the signal in shared memory between stages, and store the spectrum once,
              with neighbouring threads storing neighbouring points.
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
      - The handout's hadamard_shared has the right loops and barriers. The FFT adds a twiddle factor
        to each butterfly, and needs either a bit-reversed load or Stockham's indices.
      - A stage has length / 2 butterflies, which can be more than the block has threads, so loop over
        them. With k = butterfly & (span - 1), the twiddle factor is exp(-pi i k / span), whose parts
        come from sincospif(-(float)k / span, &w.y, &w.x).
      - For Stockham's form, read a = source[butterfly] and b = w * source[butterfly + length / 2].
        Write a + b to destination[2 * butterfly - k], and a - b to the index `span` above it. After a
        barrier, swap the two buffers.
    hints_for:
      shared-race: Each stage reads what other threads wrote in the stage before. Is there a barrier
        after each? Stockham's form also needs two buffers.
      wrong-answer: If only X[0] and X[length / 2] are right, check the sign of the angle. If the right
        values are in the wrong order, a bit reversal is missing. Is k / span an integer division?
      launch-config: A block has at most 1024 threads and at least 1, and `length` goes from 1 to 2048.

  - name: convolve
    title: Convolution through cuFFT
    libraries: [cufft]
    seconds: 60
    errors: [leak]
    correctness:
      short: 2
      ragged: 2
      long: 1
    technique:
      - name: cuFFT does the transforms
        points: 3
        measure: library_flops
        per: complex_fft_flops
        at_least: 1
        unit: complex transforms' worth of work in cuFFT
        advice: Transform both inputs with cuFFT, multiply the spectra, and transform back.
        and:
          - &pointwise
            measure: fp32_flops + fp64_flops - library_flops
            per: output_count
            at_most: 100
            unit: floating-point operations per output in your own kernels
            advice: Your kernels need only multiply the two spectra bin by bin, and scale them.
          - *active-lanes
      - name: real transforms, with little padding
        points: 2
        measure: library_flops
        per: complex_fft_flops
        at_least: 1
        at_most: 2.3
        unit: complex transforms' worth of work in cuFFT
        advice: Use CUFFT_R2C and CUFFT_C2R, which do half the work of CUFFT_C2C. Pad no further than
          the next power of two after the output's length.
        and:
          - *pointwise
    hints:
      - A product of spectra gives a circular convolution. It equals the linear one if both inputs are
        padded with zeros to at least signal_length + filter_length - 1.
      - Follow the handout's differentiate, with a second forward transform. Pad with cudaMemset and a
        cudaMemcpy from device to device. A spectrum has length / 2 + 1 bins.
      - The kernel sets spectrum[k] to the complex product of the two bins, divided by the padded
        length. Run CUFFT_C2R into a padded buffer, since `out` is too short for it, and copy the first
        signal_length + filter_length - 1 numbers to `out`.
    hints_for:
      wrong-answer: If every output is too large by one factor, divide by the padded length. If only the
        first and last outputs are wrong, the padding is too short. Are all length / 2 + 1 bins
        multiplied?
      out-of-bounds: cuFFT reads and writes the whole padded length, so it cannot use `signal`, `filter`
        or `out` directly. A spectrum has length / 2 + 1 complex numbers.
      uninitialised: cudaMalloc does not clear memory. Set the padding to zero.
      leak: Free each buffer, and destroy each plan with cufftDestroy.

  - name: resample
    title: Image resampling with a texture
    errors: [leak]
    correctness:
      same-size: 1
      shrink: 1
      stretch: 2
      large: 1
    technique:
      - name: the texture unit interpolates
        points: 5
        measure: texture_fetches
        per: pixel_count
        at_least: 0.9
        at_most: 1.5
        unit: texture fetches per output pixel
        advice: With cudaFilterModeLinear, one tex2D<float4> blends four pixels in all four channels.
        and:
          - measure: fp32_flops + fp64_flops
            per: pixel_count
            at_most: 22
            unit: floating-point operations per output pixel
            advice: The kernel needs to compute only the two coordinates. Leave the weights and the
              division by 255 to the texture unit.
          - *parallel-blocks
          - *active-lanes
    hints:
      - Follow the handout's smooth_grid. Your texels are uchar4, and your kernel fetches a float4.
      - Integer texels can be filtered only with cudaReadModeNormalizedFloat, which also divides by 255.
        The contract's edges are cudaAddressModeClamp. The widths of cudaMemcpy2DToArray are in bytes.
      - With normalizedCoords set, both images span 0 to 1, so output pixel (x, y) is
        tex2D<float4>(texture, (x + 0.5f) / out_width, (y + 0.5f) / out_height).
    hints_for:
      wrong-answer: If even an image of the same size is wrong, the coordinates miss the pixel's centre,
        which is at x + 0.5, or their range does not match normalizedCoords. If only the edges are
        wrong, check both address modes.
      bad-texture: With cudaReadModeNormalizedFloat and uchar4 texels, fetch with tex2D<float4>.
      leak: Destroy the texture object, and free the array with cudaFreeArray.
