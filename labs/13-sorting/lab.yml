format: 1
title: Sorting

tasks:
  - name: bitonic
    title: A bitonic sort in a block
    correctness:
      power-of-two: 3
      ragged: 2
      longest: 1
    technique:
      - name: a sorting network in shared memory
        points: 4
        measure: 32 * warp_instructions
        per: key_count
        at_most: 4000
        unit: instructions issued per key
        advice: A bitonic network sorts 2048 keys in 66 steps. Comparing every key with every other,
          or only with its neighbours, takes 2048.
        and:
          - measure: global_store_bytes / 4
            per: key_count
            at_most: 2.5
            unit: global stores per key
            advice: Load the segment into shared memory, run every step there, and store it once.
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
      - Keep the two loops of the handout's sort_warp, over size and stride. The index of a key in
        shared memory replaces the lane, and a barrier ends each step.
      - A step has padded_length / 2 comparators, which can be more than the block has threads, so
        loop over them. Fill the indices from length to padded_length - 1 with INT_MAX.
      - Comparator p handles i = 2 * p - (p & (stride - 1)) and i + stride. It puts the smaller key
        at i if (i & size) == 0, and the larger one otherwise.
    hints_for:
      shared-race: Every step reads keys that other threads wrote in the step before. Is there a
        barrier after each one, and does only one thread handle each pair?
      out-of-bounds: The padding exists only in shared memory. Load and store just `length` keys.
      wrong-answer: The direction depends on the bit of `size` in the key's index. If only lengths
        that are not powers of two fail, does the padding sort after every possible key?

  - name: merge
    title: A stable merge by co-rank
    correctness:
      interleaved: 2
      lopsided: 1
      equal-keys: 2
      large: 1
    technique:
      - name: the inputs are merged from shared memory
        points: 2
        measure: 4 * global_load_sectors
        per: record_count
        at_most: 6
        unit: sectors loaded per sector of input
        advice: Search global memory only for the two ends of a block's tile, with one thread each.
          Load the ranges between them with coalesced accesses, and merge from shared memory.
        and:
          - measure: shared_load_bytes
            per: record_count
            at_least: 4
            unit: bytes loaded from shared memory per record
            advice: Load the tile's ranges of `a` and `b` into shared memory, and merge from there.
          - *parallel-blocks
          - *active-lanes
      - name: coalesced stores
        points: 2
        measure: 4 * global_store_sectors
        per: record_count
        at_most: 3
        unit: sectors stored per sector of output
        advice: A thread's records are consecutive, so a warp's stores are strided. Merge into
          shared memory, and then let neighbouring threads store neighbouring records.
        and:
          - *parallel-blocks
          - *active-lanes
    hints:
      - Start without shared memory. A thread finds the co-rank i of its first output index k, sets
        j = k - i, and merges its few records as reference.c does.
      - The co-rank is between max(0, k - b_count) and min(k, a_count). A candidate i is too small
        if a[i].key <= b[k - i - 1].key.
      - Two threads find the co-ranks of the tile's start and end. The ranges of `a` and `b` between
        them have as many records together as the tile, so they fit one shared array. Run the first
        hint's merge on those two ranges, into a second shared array.
    hints_for:
      out-of-bounds: Do both bounds of the search allow for a short or empty array? Clamp k to the
        number of records, and test i and j before you read a[i] or b[j].
      wrong-answer: If the keys are sorted and only the values differ, the merge is not stable. Both
        the search and the sequential merge must prefer `a` when keys are equal.
      shared-race: You need a barrier after the block's searches, after the loads and after the merge.
      hang: Each iteration of the search must shrink the range. With i = (low + high) / 2, set low to
        i + 1 or high to i.

  - name: split
    title: A stable sort of a tile by one digit
    correctness:
      one-tile: 3
      equal-digits: 2
      many-tiles: 1
    technique:
      - name: keys are ranked in parallel, and stored in order
        points: 4
        measure: 32 * warp_instructions
        per: key_count
        at_most: 900
        unit: instructions issued per key
        advice: No thread should loop over the whole tile. Rank 32 keys at a time with a warp match,
          and combine the warps' counts with a scan.
        and:
          - measure: 8 * global_store_sectors
            per: key_count
            at_most: 2.5
            unit: sectors stored per sector of output
            advice: Scatter the keys into shared memory, and then let neighbouring threads store
              neighbouring keys.
          - measure: shared_atomics + global_atomics - 64 * votes
            per: key_count
            at_most: 0.5
            unit: atomics per key, less two for each lane of a match or ballot
            advice: &stable-ranks CUDA does not define the order in which atomicAdd serves lanes, so
              ranks from it are not guaranteed to be stable. Rank with a match or with ballots.
          - *parallel-blocks
          - *active-lanes
    hints:
      - A key's index in the sorted tile is a sum of three counts. They are the keys with smaller
        digits, the keys with its digit in earlier warps, and the earlier ones in its own warp.
      - Warp w takes keys 512 * w to 512 * w + 511, in 16 rounds of 32, with its own row of
        counters[WARP_COUNT][RADIX]. The handout's rank_in_warp gives the third count. Keep the 16
        keys and their ranks in local arrays, and use UINT_MAX past the end.
      - After a barrier, thread d sums column d of the counters, and a block-wide exclusive scan of
        those sums gives the start of digit d. The thread then replaces each counters[w][d] by that
        start plus the counts of the warps before w. A key goes to counters[warp][digit] + rank.
    hints_for:
      wrong-answer: If the digits are in order, the sort is not stable. Does each warp have
        consecutive keys? Ranks cannot come from atomicAdd, which serves lanes in any order.
      shared-race: A warp needs __syncwarp() before and after it updates a counter. If the race is on
        the tile, two keys were given the same index.
      warp-mask: All 32 lanes must take part in a match. A lane past the end uses UINT_MAX.

  - name: radix-sort
    title: A device-wide radix sort
    seconds: 60
    correctness:
      short: 1
      patterns: 2
      large: 1
    technique:
      - name: few passes, with coalesced stores
        points: 3
        measure: (global_load_bytes + global_store_bytes) / 4
        per: key_count
        at_most: 40
        unit: global loads and stores per key
        advice: A pass reads each key twice and writes it once. Sort by 4 to 8 bits in each pass, and
          store counts for whole tiles only.
        and:
          - measure: global_store_sectors
            per: key_count
            at_most: 3
            unit: sectors stored per key
            advice: Neighbouring input keys go to distant indices. Sort a tile of a few thousand keys
              by its digit in shared memory first, so that neighbouring threads store runs of keys.
          - measure: shared_atomics + global_atomics - 64 * votes
            per: global_store_bytes / 4
            at_most: 1.5
            unit: atomics per key and pass, less two for each lane of a match or ballot
            advice: *stable-ranks
          - *parallel-blocks
          - *active-lanes
    speed:
      points: 3
      yardstick: copy
      cards:
        H100: {floor: 0.02, target: 0.06}
    hints:
      - Each pass has three launches, which count, scan and scatter. The last is your split kernel,
        but for the index at which it stores a key.
      - Keep the second array of keys in the first n numbers of scratch, and the counts after it. The
        passes go from `in` to scratch, to `out`, to scratch and to `out`. Scan each digit's row of
        counts with one block, 256 entries at a time with a carry.
      - In the scatter kernel, thread d computes offsets[d]. It is the exclusive scan of digit_totals
        at d, plus scanned_counts[d][tile], minus the start of digit d in the sorted tile. The key at
        index i of the sorted tile then goes to out[offsets[digit] + i].
    hints_for:
      wrong-answer: Start with the least significant digit, and keep every pass stable. Does the last
        pass write to `out`? Ranks cannot come from atomicAdd, which serves threads in any order.
      global-race: If the race is on the keys, two tiles were given the same output range, or a pass
        reads the array that it writes. If only the largest case fails, does the scan handle more
        tiles than a block has threads?
      out-of-bounds: Do not store the last tile's padding, and do not count it in the table.
      shared-race: If you call a block-wide scan twice, it needs a barrier before its shared memory
        is reused.
      input-changed: The passes must alternate between `scratch` and `out`, and only read `in`.
      slow: Use 8-bit digits, tiles of 4096 keys and a block for each row of the scan. Load all of a
        thread's keys before you rank any, and do not call cudaMalloc.
