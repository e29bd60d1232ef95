format: 1
mutants:
  nbody:
    - name: no barrier before the next tile
      verdict: shared-race
      find: __syncthreads(); // Every thread has read it.
      replace: ""
    - name: the last tile is not padded
      verdict: out-of-bounds
      find: "j < n ? bodies[j] : massless"
      replace: bodies[j]
    - name: the mass of the wrong body
      verdict: wrong-answer
      find: other.mass * inverse
      replace: self.mass * inverse
    - name: the old velocity moves the body
      verdict: wrong-answer
      find: velocities[i] = v;
      replace: vector3 old = velocities[i]; velocities[i] = v; v = old;
    - name: no tile
      verdict: technique
      timed: true
      edits:
        - find: "tile[threadIdx.x] = j < n ? bodies[j] : massless;"
          replace: ""
        - find: k < BLOCK_SIZE; k++) add_pull(&acceleration, self, tile[k]);
          replace: k < min(BLOCK_SIZE, n - first); k++) add_pull(&acceleration, self, bodies[first + k]);
    - name: a double-precision constant
      verdict: technique
      timed: true
      find: rsqrtf(SOFTENING_SQUARED
      replace: 1.0 / sqrt(0.01
    - name: a square root and a division
      verdict: slow
      find: rsqrtf(
      replace: 1.0F / sqrtf(

  coulomb:
    - name: columns past the edge are stored
      verdict: out-of-bounds
      find: if (column < width)
      replace: ""
    - name: the plane's height is forgotten
      verdict: wrong-answer
      find: dz = z - source.z
      replace: dz = source.z
    - name: only the first accumulator starts at zero
      verdict: uninitialised
      find: float potential[POINTS] = {0};
      replace: float potential[POINTS]; potential[0] = 0;
    - name: a thread's points are neighbours
      verdict: technique
      edits:
        - find: POINTS + threadIdx.x;
          replace: POINTS + threadIdx.x * POINTS;
        - find: step = BLOCK_WIDTH
          replace: step = 1
    - name: one point for each thread
      verdict: technique
      timed: true
      find: POINTS 8
      replace: POINTS 1
    - name: a square root and a division
      verdict: slow
      find: "* rsqrtf("
      replace: / sqrtf(
    - name: two points for each thread
      verdict: technique
      find: POINTS 8
      replace: POINTS 2

  managed:
    - name: the host does not wait
      verdict: stream-race
      find: CUDA_CHECK(cudaDeviceSynchronize());
      replace: ""
    - name: the image between the stages is still from malloc
      verdict: host-pointer
      find: CUDA_CHECK(cudaMallocManaged(&smooth, pixels));
      replace: smooth = (pixel *)malloc(pixels);
    - name: the image between the stages is device memory
      verdict: device-pointer
      find: cudaMallocManaged
      replace: cudaMalloc
    - name: a stage that takes little time is ported
      verdict: technique
      edits:
        - find: = denoise_pixel(
          replace: = sharpen_pixel(
        - find: denoise_kernel<<<grid, block>>>(photo, smooth,
          replace: denoise(photo, smooth, width, height); denoise_kernel<<<grid, block>>>(smooth, developed,
        - find: sharpen(smooth, developed, width, height);
          replace: ""
    - name: a block for each row
      verdict: launch-config
      find: block(32, 8)
      replace: block(width)

  capstone:
    - name: the counts of the last photograph remain
      verdict: wrong-answer
      find: CUDA_CHECK(cudaMemcpyToSymbol(d_counts, counts, sizeof counts));
      replace: ""
    - name: sharpening in place
      verdict: global-race
      find: "*d_sharp = scratch + 2 * pixels"
      replace: "*d_sharp = d_smooth"
    - name: the bins are not atomic
      verdict: shared-race
      find: atomicAdd(&bins[image[i]], 1);
      replace: bins[image[i]]++;
    - name: only the slowest stage is ported
      verdict: technique
      timed: true
      find: sharpen_kernel<<<grid, block>>>(d_smooth, d_sharp, width, height);
      replace: |
        pixel *smooth = (pixel *)malloc(pixels);
        cudaMemcpy(smooth, d_smooth, pixels, cudaMemcpyDeviceToHost);
        sharpen(smooth, developed, width, height);
        count_levels(developed, pixels, counts);
        build_curve(counts, pixels, curve);
        apply_curve(developed, pixels, curve);
        free(smooth);
        if (pixels) return;
    - name: the image goes to the host to be counted
      verdict: technique
      timed: true
      edits:
        - find: count_kernel<<<blocks, LEVELS>>>(d_sharp, pixels);
          replace: cudaMemcpy(developed, d_sharp, pixels, cudaMemcpyDeviceToHost);
        - find: CUDA_CHECK(cudaMemcpyFromSymbol(counts, d_counts, sizeof counts));
          replace: count_levels(developed, pixels, counts);
    - name: the sharpened image is kept in the host's memory
      verdict: technique
      edits:
        - find: "*d_sharp = scratch + 2 * pixels"
          replace: "*d_sharp = developed"
        - find: cudaMemcpy(developed, d_sharp, pixels, cudaMemcpyDeviceToHost)
          replace: cudaDeviceSynchronize()
    - name: every pixel is counted with a global atomic
      verdict: slow
      find: atomicAdd(&bins[image[i]], 1);
      replace: atomicAdd(&d_counts[image[i]], 1);
    - name: the host counts, beside one dummy atomic
      verdict: technique
      find: count_kernel<<<blocks, LEVELS>>>(d_sharp, pixels);
      replace: >-
        count_kernel<<<1, LEVELS>>>(d_sharp, 1); cudaMemcpy(developed, d_sharp, pixels,
        cudaMemcpyDeviceToHost); count_levels(developed, pixels, counts); build_curve(counts,
        pixels, curve); apply_curve(developed, pixels, curve); if (pixels) return;
    - name: the host sharpens, through managed memory
      verdict: technique
      edits:
        - find: denoise_kernel<<<grid, block>>>
          replace: >-
            cudaMallocManaged(&d_smooth, 2 * pixels); d_sharp = d_smooth + pixels;
            denoise_kernel<<<grid, block>>>
        - find: sharpen_kernel<<<grid, block>>>(d_smooth, d_sharp, width, height);
          replace: cudaDeviceSynchronize(); sharpen(d_smooth, d_sharp, width, height);
    - name: the slowest stage stays on the host
      verdict: technique
      edits:
        - find: CUDA_CHECK(cudaMemcpy(d_photo, photo, pixels, cudaMemcpyHostToDevice));
          replace: denoise(photo, developed, width, height);
        - find: denoise_kernel<<<grid, block>>>(d_photo, d_smooth, width, height);
          replace: cudaMemcpy(d_smooth = d_photo, developed, pixels, cudaMemcpyHostToDevice);
