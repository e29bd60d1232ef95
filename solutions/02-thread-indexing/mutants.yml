format: 1
mutants:
  global-index:
    - name: the grid is rounded down
      verdict: tail
      find: (n + block_size - 1) / block_size
      replace: n / block_size
    - name: one thread too many passes the test
      verdict: out-of-bounds
      find: i < n
      replace: i <= n
    - name: a block is added whatever the remainder
      verdict: technique
      find: (n + block_size - 1) / block_size
      replace: n / block_size + 1
    - name: one thread of each block does its work
      verdict: technique
      find: if (i < n)
      replace: for (int end = min(n, i + blockDim.x); threadIdx.x == 0 && i < end; i++)

  pitched-image:
    - name: the pitch is taken to count elements
      verdict: out-of-bounds
      find: (float *)((char *)grey + y * grey_pitch)
      replace: grey + y * grey_pitch
    - name: the padding of the input is ignored
      verdict: uninitialised
      find: (const pixel *)((const char *)colour + y * colour_pitch)
      replace: colour + y * width
    - name: width and height are swapped in the grid
      verdict: columns
      find: (width + block.x - 1) / block.x, (height + block.y - 1) / block.y
      replace: (height + block.x - 1) / block.x, (width + block.y - 1) / block.y
    - name: the pitch is divided by the size of a pixel
      verdict: uninitialised
      find: (const pixel *)((const char *)colour + y * colour_pitch)
      replace: colour + y * (colour_pitch / sizeof(pixel))
    - name: a block as wide as the image
      verdict: launch-config
      find: block(32, 8)
      replace: block(width)

  grid-stride:
    - name: no loop
      verdict: tail
      find: for (int i = thread; i < n; i += stride)
      replace: int i = thread; if (i < n && stride)
    - name: the stride is one block
      verdict: global-race
      find: gridDim.x * blockDim.x
      replace: blockDim.x
    - name: each thread takes a run of neighbours
      verdict: wrong-answer
      find: for (int i = thread; i < n; i += stride)
      replace: >-
        int each = (n + stride - 1) / stride;
        for (int i = thread * each; i < n && i < (thread + 1) * each; i++)
    - name: one block handles every element
      verdict: wrong-answer
      edits:
        - find: int i = thread; i < n; i += stride
          replace: int i = threadIdx.x; blockIdx.x == 0 && i < n; i += blockDim.x
        - find: workers[i] = thread;
          replace: workers[i] = i % stride + 0 * thread;

  volume:
    - name: width and height are swapped in the index
      verdict: wrong-answer
      find: (z * height + y) * width + x
      replace: (z * width + x) * height + y
    - name: the depth is not tested
      verdict: out-of-bounds
      find: " && z < depth"
      replace: ""
    - name: a block of 16 x 16 x 16 threads
      verdict: launch-config
      find: block(32, 4, 2)
      replace: block(16, 16, 16)
    - name: a block as long as a row, and four rows high
      verdict: launch-config
      find: block(32, 4, 2)
      replace: block(width, 4, 1)

  mandelbrot:
    - name: the new real part is used too soon
      verdict: wrong-answer
      find: 2.0f * real * imag
      replace: 2.0f * next_real * imag
    - name: the picture is transposed
      verdict: transposed
      find: counts[y * width + x]
      replace: counts[x * height + y]
    - name: no limit
      verdict: hang
      find: count < limit &&
      replace: ""
    - name: a thread for each row
      verdict: technique
      timed: true
      edits:
        - find: if (x < width && y < height)
          replace: for (; x < width && y < height; x++)
        - find: block(16, 16)
          replace: block(1, 64)
        - find: (width + block.x - 1) / block.x
          replace: "1"
    - name: a square root in every step
      verdict: slow
      find: real * real + imag * imag <= 4.0f
      replace: sqrtf(real * real + imag * imag) <= 2.0f
    - name: a block as tall as the picture
      verdict: launch-config
      find: block(16, 16)
      replace: block(1, height)
    - name: the first step is not counted
      verdict: rounding
      find: real = 0, imag = 0
      replace: real = c_real, imag = c_imag
