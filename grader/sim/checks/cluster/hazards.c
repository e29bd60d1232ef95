/* Each page of shared memory has a track for each agent and kind of use, with the latest times. */
#include "sim/checks/cluster/hazards.h"

#include "sim/checks/finding_builder.h"

#include <stdio.h>
#include <string.h>

/* Asynchronous operations access aligned units of 16 bytes. */
constexpr uint32_t MAX_CELL_SHIFT = 4;

typedef struct {
    uint32_t time, site; /* Time 0 precedes everything. */
} track_cell;

typedef struct access_track {
    struct access_track *next;
    uint32_t agent, flags, max_time;
    uint32_t shift; /* A cell is as wide as the narrowest use so far. */
    track_cell *cells;
} access_track;

typedef struct page_history {
    access_track *tracks;
    /* For each warp, the track of its latest strong use that could not race. A strong use conflicts
     * only with weak ones, and clocks only advance, so an entry holds until the next weak use. */
    access_track **race_free_tracks;
    bool has_race_free_tracks;
} page_history;

typedef struct remote_use {
    struct remote_use *next;
    uint32_t agent, time, site;
} remote_use;

shared_use hazards_begin_use(warp_state *warp, const op *access_op, uint32_t lane,
                             cluster_block *owner, uint32_t flags) {
    cluster_state *cluster = owner->cluster;
    cluster_warp *self = warp_get_cluster_warp(warp);
    uint64_t *site_count = hash_table_get_or_insert(
        &cluster->site_indexes,
        hash_pair((uintptr_t)access_op, (uint64_t)warp->frame->path << 32 | self->agent));
    if (!*site_count) {
        LIST_PUSH(cluster->sites, warp_locate_thread(warp, access_op, 0));
        *site_count = cluster->sites.count;
    }
    return (shared_use){.warp = warp,
                        .owner = owner,
                        .clock = &self->clock,
                        .flags = flags | (owner != warp->block->member ? USE_REMOTE : 0),
                        .agent = self->agent,
                        .time = self->clock.times[self->agent],
                        .site = ((uint32_t)*site_count - 1) * LANES + lane};
}

static bool may_conflict(uint32_t first_flags, uint32_t second_flags) {
    uint32_t either = first_flags | second_flags;
    return either & USE_WRITES && either & (USE_ASYNC | USE_REMOTE) &&
           !(first_flags & second_flags & USE_STRONG);
}

/* Returns the latest time in `track` that is ordered before `use`. */
static uint32_t get_ordered_time(const shared_use *use, const access_track *track) {
    bool needs_proxy_fence =
        (use->flags & (USE_ASYNC | USE_WRITES)) == USE_ASYNC && !(track->flags & USE_ASYNC);
    return cluster_clock_get(
        use->clock, track->agent + (needs_proxy_fence ? use->owner->cluster->warp_count : 0));
}

static bool may_race(const shared_use *use, const access_track *track) {
    return may_conflict(use->flags, track->flags) && track->max_time > get_ordered_time(use, track);
}

static void scan_tracks(shared_use *use, page_history *page) {
    use->track = nullptr;
    for (access_track *track = page->tracks; track; track = track->next) {
        if (track->agent == use->agent && track->flags == use->flags) use->track = track;
        use->may_race |= may_race(use, track);
    }
    if (use->track) return;
    bump_allocator *allocator = &use->owner->cluster->allocator;
    use->track = bump_alloc(allocator, sizeof *use->track);
    *use->track =
        (access_track){.next = page->tracks,
                       .agent = use->agent,
                       .flags = use->flags,
                       .shift = MAX_CELL_SHIFT,
                       .cells = bump_alloc_zeroed(
                           allocator, (CLUSTER_PAGE_BYTES >> MAX_CELL_SHIFT) * sizeof(track_cell))};
    page->tracks = use->track;
}

/* Scattered atomics enter a page for each lane, so they must not scan every warp's track. */
static void enter_page(shared_use *use, page_history *page) {
    cluster_state *cluster = use->owner->cluster;
    bool is_cacheable =
        (use->flags & (USE_STRONG | USE_ASYNC)) == USE_STRONG && use->agent < cluster->warp_count;
    use->page = page;
    use->may_race = false;
    if (is_cacheable && page->has_race_free_tracks) {
        use->track = page->race_free_tracks[use->agent];
        if (use->track && use->track->flags == use->flags) return;
    }
    scan_tracks(use, page);
    if (!is_cacheable || use->may_race) return;
    size_t bytes = cluster->warp_count * sizeof *page->race_free_tracks;
    if (!page->race_free_tracks) page->race_free_tracks = bump_alloc(&cluster->allocator, bytes);
    if (!page->has_race_free_tracks) memset(page->race_free_tracks, 0, bytes);
    page->has_race_free_tracks = true;
    page->race_free_tracks[use->agent] = use->track;
}

static void refine_track(cluster_state *cluster, access_track *track, uint32_t shift) {
    uint32_t count = CLUSTER_PAGE_BYTES >> shift;
    track_cell *cells = bump_alloc(&cluster->allocator, count * sizeof *cells);
    for (uint32_t i = 0; i < count; i++) cells[i] = track->cells[i >> (track->shift - shift)];
    track->cells = cells;
    track->shift = shift;
}

/* `start` and `end` are offsets in the page, and `found` describes the bytes at `start`. */
static void check_track(const shared_use *use, const access_track *track, uint32_t start,
                        uint32_t end, hazard found) {
    uint32_t ordered_time = get_ordered_time(use, track);
    for (uint32_t cell = start >> track->shift; cell <= (end - 1) >> track->shift; cell++) {
        const track_cell *earlier = &track->cells[cell];
        if (earlier->time <= ordered_time) continue;
        uint32_t first = MAX(cell << track->shift, start);
        found.site = earlier->site;
        found.flags = track->flags;
        found.lacks_only_proxy_fence = earlier->time <= cluster_clock_get(use->clock, track->agent);
        found.offset += first - start;
        found.bytes = MIN((cell + 1) << track->shift, end) - first;
        hazards_report_race(use, &found);
        return;
    }
}

static void fill_cells(access_track *track, uint32_t start, uint32_t end, track_cell value) {
    for (uint32_t cell = start >> track->shift; cell < end >> track->shift; cell++)
        track->cells[cell] = value;
}

static void record_range(shared_use *use, uint32_t start, uint32_t end) {
    access_track *track = use->track;
    uint32_t shift = (uint32_t)__builtin_ctz(start | end);
    if (shift < track->shift) refine_track(use->owner->cluster, track, shift);
    fill_cells(track, start, end, (track_cell){use->time, use->site});
    track->max_time = MAX(track->max_time, use->time);
    if (!(use->flags & USE_STRONG)) use->page->has_race_free_tracks = false;
    if ((use->flags & (USE_ASYNC | USE_WRITES | USE_STRONG)) != (USE_ASYNC | USE_WRITES)) return;
    /* The stores whose values this replaces no longer need a proxy fence. */
    for (access_track *other = use->page->tracks; other; other = other->next)
        if ((other->flags & (USE_ASYNC | USE_WRITES)) == USE_WRITES)
            fill_cells(other, start, ROUND_UP(end, 1U << other->shift), (track_cell){});
}

void hazards_check_range(shared_use *use, const memory_region *array, uint32_t offset,
                         uint32_t bytes) {
    while (bytes) {
        uint32_t block_offset = cluster_get_address_offset(array->base + offset);
        uint32_t start = block_offset % CLUSTER_PAGE_BYTES;
        uint32_t end = MIN(start + bytes, CLUSTER_PAGE_BYTES);
        page_history **page = &use->owner->pages[block_offset / CLUSTER_PAGE_BYTES];
        if (!*page) *page = bump_alloc_zeroed(&use->owner->cluster->allocator, sizeof **page);
        if (*page != use->page) enter_page(use, *page);
        for (access_track *track = (*page)->tracks; use->may_race && track; track = track->next)
            if (may_race(use, track))
                check_track(use, track, start, end, (hazard){.array = array, .offset = offset});
        record_range(use, start, end);
        offset += end - start;
        bytes -= end - start;
    }
}

void hazards_require_before_exit(const shared_use *use) {
    remote_use *entry = use->owner->remote_uses;
    while (entry && entry->agent != use->agent) entry = entry->next;
    if (!entry) {
        entry = bump_alloc(&use->owner->cluster->allocator, sizeof *entry);
        entry->next = use->owner->remote_uses;
        use->owner->remote_uses = entry;
    }
    *entry = (remote_use){entry->next, use->agent, use->time, use->site};
}

void hazards_check_exit(worker_state *worker, cluster_block *member) {
    for (const remote_use *use = member->remote_uses; use; use = use->next) {
        bool is_ordered = false;
        for (uint32_t i = 0; i < worker->launch->warp_count; i++)
            is_ordered |= cluster_clock_get(&member->warps[i].clock, use->agent) >= use->time;
        if (!is_ordered)
            hazards_report_exit(worker, hazards_get_thread(member->cluster, use->site), member);
    }
}

[[noreturn]] static void report_invalid_rank(warp_state *warp, const op *access_op, uint32_t lane,
                                             uint32_t rank) {
    uint32_t block_count = warp_get_cluster(warp)->block_count;
    short_text action;
    snprintf(action.text, sizeof action.text,
             "accesses the block of rank %u%s here, but its cluster has %u block%s", rank,
             rank == MAX_CLUSTER_BLOCKS - 1 ? " or more" : "", block_count,
             block_count == 1 ? "" : "s");
    finding_report_thread(
        warp, access_op, lane, "out-of-bounds",
        "access to the shared memory of a block outside the cluster", action.text,
        "A rank is from 0 to cluster.num_blocks() - 1, and is not blockIdx.x. Set "
        "the cluster's size with __cluster_dims__ or cudaLaunchKernelEx.");
    worker_stop_launch(warp->worker, EXEC_ILLEGAL_ADDRESS);
}

cluster_block *hazards_check_remote_block(warp_state *warp, const op *access_op, uint32_t lane,
                                          uint32_t rank) {
    cluster_state *cluster = warp_get_cluster(warp);
    if (rank >= cluster->block_count) report_invalid_rank(warp, access_op, lane, rank);
    cluster_block *owner = &cluster->blocks[rank];
    if (owner == warp->block->member) return owner;
    thread_location accessor = warp_locate_thread(warp, access_op, lane);
    bool has_started = false;
    for (uint32_t i = 0; i < warp->worker->launch->warp_count && !has_started; i++)
        has_started = cluster_clock_get(&warp_get_cluster_warp(warp)->clock, owner->warps[i].agent);
    if (!has_started) hazards_report_start(warp->worker, accessor, rank);
    if (owner->block) return owner;
    hazards_report_exit(warp->worker, accessor, owner);
    worker_stop_launch(warp->worker, EXEC_TRAP);
}
