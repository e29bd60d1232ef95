/* Texture fetches. Each tap of the filter is one checked load by the lanes that need it. */
#include "sim/checks/taint.h"
#include "sim/checks/texture_use.h"
#include "sim/exec/handlers.h"
#include "sim/isa/float_format.h"

#include <string.h>

/* The fetches of the lanes that use one texture object. */
typedef struct {
    warp_state *warp;
    const op *op;
    const texture_form *form;
    const texture_object *texture;
    texture_sampler sampler; /* The texture's, as this instruction uses it. */
    uint32_t lanes;
    texel_axis axes[LANES][3];
    uint32_t weights[LANES][TEXEL_TAPS];
    uint32_t channels[LANES][TEXEL_CHANNELS][TEXEL_TAPS];
    taint_value taints[TEXEL_CHANNELS][LANES]; /* For each result. */
    uint32_t tainted_lanes;
} texture_fetch;

/* The tap of each result of a gather: counterclockwise from the lower x and upper y. */
static const int GATHERED_TAPS[TEXEL_CHANNELS] = {2, 3, 1, 0};

static bool is_cubemap(const texture_form *form) {
    return form->geometry >= GEOMETRY_CUBEMAP;
}

static texture_sampler get_effective_sampler(const texture_object *texture,
                                             const texture_form *form) {
    texture_sampler sampler = texture->sampler;
    const uint32_t *size = texture->image.size;
    sampler.largest_size = MAX(MAX(size[0], size[1]), form->geometry == GEOMETRY_3D ? size[2] : 1);
    sampler.gathers = form->gathers;
    sampler.filters_linearly |= form->gathers;
    sampler.has_normalized_coordinates |= is_cubemap(form);
    for (int axis = 0; axis < 3; axis++)
        if (!sampler.has_normalized_coordinates && sampler.address_modes[axis] != ADDRESS_BORDER)
            sampler.address_modes[axis] = ADDRESS_CLAMP;
    if (form->geometry == GEOMETRY_LINEAR) /* An index outside the resource reads zeros. */
        sampler = (texture_sampler){.reads_normalized = sampler.reads_normalized};
    return sampler;
}

static void locate_sample(texture_fetch *fetch, uint32_t lane) {
    const texture_form *form = fetch->form;
    const geometry_info *geometry = &TEXTURE_GEOMETRIES[form->geometry];
    const uint32_t *size = fetch->texture->image.size;
    texel_axis *axes = memset(fetch->axes[lane], 0, sizeof fetch->axes[lane]);
    uint32_t operands[4] = {};
    for (int i = 1; i < fetch->op->operand_count; i++)
        operands[i - 1] = warp_get_row(fetch->warp, fetch->op->operands[i])[lane];
    if (form->geometry == GEOMETRY_LINEAR) {
        axes[0].indices[0] = operands[0] < size[0] ? (int32_t)operands[0] : TEXEL_BORDER_INDEX;
        return;
    }
    float coordinates[3] = {};
    memcpy(coordinates, operands, geometry->coordinate_count * sizeof *coordinates);
    uint32_t face_count = is_cubemap(form) ? CUBEMAP_FACES : 1;
    uint32_t layer = geometry->is_layered ? operands[geometry->coordinate_count] : 0;
    axes[2].indices[0] = (int32_t)(MIN(layer, size[2] / face_count - 1) * face_count +
                                   (is_cubemap(form) ? texel_select_face(coordinates) : 0));
    /* A GPU executes tex1D as tex2D with y = 0. */
    int axis_count = form->geometry == GEOMETRY_3D           ? 3
                     : form->geometry == GEOMETRY_1D_LAYERED ? 1
                                                             : 2;
    for (int axis = 0; axis < axis_count; axis++)
        axes[axis] = texel_locate(&fetch->sampler, axis, coordinates[axis], size[axis]);
}

static uint32_t extract_channel(uint32_t word, uint32_t bit_offset, uint32_t bits) {
    return word >> bit_offset % 32 & (uint32_t)make_low_mask(bits);
}

static void merge_taint(texture_fetch *fetch, uint32_t lane, int tap, uint32_t channel,
                        taint_value taint) {
    if (!taint.bits || (fetch->form->gathers && channel != fetch->form->gathered_channel)) return;
    uint32_t result = channel;
    for (uint32_t i = 0; fetch->form->gathers && i < TEXEL_CHANNELS; i++)
        if (GATHERED_TAPS[i] == tap) result = i;
    /* An unwritten texel has no use as padding, so even a copy of one counts as a computation. */
    taint = taint_mark_computed(fetch->warp, fetch->op, taint);
    fetch->taints[result][lane] = taint_merge(fetch->taints[result][lane], taint);
    fetch->tainted_lanes |= 1U << lane;
}

static void load_tap(texture_fetch *fetch, int tap, uint32_t lanes) {
    const texture_image *image = &fetch->texture->image;
    lane_row words[MAX_ACCESS_WORDS];
    uint32_t bytes = texel_get_bytes(image->format), bits = image->format.channel_bits;
    memory_access read = {.op = fetch->op,
                          .kind = ACCESS_READ,
                          .bytes = bytes,
                          .counted_bytes = bytes,
                          .words = {words[0], words[1], words[2], words[3]}};
    EACH_LANE(lane, lanes) {
        const texel_axis *axes = fetch->axes[lane];
        int32_t x = axes[0].indices[tap & 1], y = axes[1].indices[tap >> 1 & 1],
                z = axes[2].indices[tap >> 2];
        if (MIN(x, MIN(y, z)) == TEXEL_BORDER_INDEX) {
            for (int channel = 0; channel < TEXEL_CHANNELS; channel++)
                fetch->channels[lane][channel][tap] = fetch->sampler.border[channel];
            continue;
        }
        uint64_t address = texture_get_address(image, (uint32_t)x, (uint32_t)y, (uint32_t)z);
        read.low[lane] = (uint32_t)address;
        read.high[lane] = (uint32_t)(address >> 32);
        read.lanes |= 1U << lane;
    }
    if (!read.lanes) return;
    memory_access_run(&read, fetch->warp);
    texture_use_check_coherence(fetch->warp, &read);
    EACH_LANE(lane, read.lanes) {
        for (uint32_t channel = 0; channel < image->format.channel_count; channel++) {
            uint32_t offset = channel * bits;
            fetch->channels[lane][channel][tap] =
                extract_channel(words[offset / 32][lane], offset, bits);
            if (!(read.tainted_lanes >> lane & 1)) continue;
            taint_value taint = read.taints[offset / 32][lane];
            taint.bits = extract_channel(taint.bits, offset, bits);
            merge_taint(fetch, lane, tap, channel, taint);
        }
    }
}

/* A gathered float has passed through the filter, with its rounding and its flush of subnormals. */
static uint32_t convert_gathered(const texture_fetch *fetch, uint32_t channel) {
    texel_format format = fetch->texture->image.format;
    if (format.kind != TEXEL_FLOAT && !fetch->sampler.reads_normalized)
        return texel_convert(&fetch->sampler, format, channel);
    return texel_filter(format, (uint32_t[TEXEL_TAPS]){channel},
                        (uint32_t[TEXEL_TAPS]){TEXEL_UNIT_WEIGHT});
}

static uint32_t compute_result(const texture_fetch *fetch, uint32_t lane, int result) {
    const texture_form *form = fetch->form;
    texel_format format = fetch->texture->image.format;
    int channel = form->gathers ? form->gathered_channel : result;
    if (channel >= format.channel_count) return 0;
    const uint32_t *channels = fetch->channels[lane][channel];
    if (form->gathers) return convert_gathered(fetch, channels[GATHERED_TAPS[result]]);
    return fetch->sampler.filters_linearly ? texel_filter(format, channels, fetch->weights[lane])
                                           : texel_convert(&fetch->sampler, format, channels[0]);
}

static void load_taps(texture_fetch *fetch) {
    if (fetch->form->has_gradients && fetch->texture->is_anisotropic)
        worker_refuse_launch(fetch->warp->worker, findings_report_unsupported,
                             "anisotropic texture filtering");
    fetch->sampler = get_effective_sampler(fetch->texture, fetch->form);
    uint32_t tap_lanes[TEXEL_TAPS] = {};
    EACH_LANE(lane, fetch->lanes) {
        locate_sample(fetch, lane);
        texel_compute_weights(fetch->axes[lane], fetch->weights[lane]);
        for (int tap = 0; tap < TEXEL_TAPS; tap++)
            if (fetch->form->gathers ? tap < TEXEL_CHANNELS : fetch->weights[lane][tap] > 0)
                tap_lanes[tap] |= 1U << lane;
    }
    for (int tap = 0; tap < TEXEL_TAPS; tap++)
        if (tap_lanes[tap]) load_tap(fetch, tap, tap_lanes[tap]);
}

static void store_results(const texture_fetch *fetch) {
    warp_state *warp = fetch->warp;
    for (int result = 0; result < TEXEL_CHANNELS; result++) {
        operand target = fetch->op->results[result];
        EACH_LANE(lane, fetch->lanes) {
            warp_get_row(warp, target)[lane] =
                fetch->texture ? compute_result(fetch, lane, result) : 0;
        }
        if (warp->tainted || fetch->tainted_lanes)
            taint_set_row(warp, frame_get_row_index(warp->frame, target), fetch->lanes,
                          fetch->tainted_lanes, fetch->taints[result]);
    }
}

const op *texture_sample(warp_state *warp, const op *self) {
    texture_use_check_operands(warp, self);
    warp->worker->stats[self->id].counters[COUNTER_texture_fetches] += count_lanes(warp->active);
    for (uint32_t remaining = warp->active; remaining;) {
        uint32_t first_lane = get_first_lane(remaining);
        uint64_t handle = warp_get_value(warp, self->operands[0], 64, first_lane);
        texture_fetch fetch = {.warp = warp,
                               .op = self,
                               .form = self->detail,
                               .texture = texture_use_find_object(warp, self, first_lane)};
        EACH_LANE(lane, remaining) {
            if (warp_get_value(warp, self->operands[0], 64, lane) == handle)
                fetch.lanes |= 1U << lane;
        }
        if (fetch.texture) load_taps(&fetch);
        store_results(&fetch);
        remaining &= ~fetch.lanes;
    }
    return self + 1;
}
