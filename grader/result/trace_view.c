/* Makes the simulator's trace cite the student's lines. */
#include "result/trace_view.h"
#include "base/json.h"
#include "base/text.h"
#include "result/symbolizer.h"

constexpr int MAX_ACCESSES = 300;

static void resolve_frames(symbolizer *resolver, json_t *object, const char *frames_key,
                           const char *location_key) {
    json_t *location = symbolizer_find(resolver, json_object_get(object, frames_key));
    json_object_del(object, frames_key);
    if (location) json_object_set_new(object, location_key, location);
}

static char *format_access_key(const json_t *access, const json_t *launches) {
    const json_t *location = json_object_get(access, "place");
    const json_t *origin = json_object_get(access, "origin");
    size_t launch = (size_t)json_integer_at(json_object_get(access, "sample"), "launch");
    return g_strdup_printf("%s\n%s\n%lld\n%s\n%s\n%s\n%lld\n%lld",
                           json_text_at(json_array_get(launches, launch), "kernel"),
                           json_text_at(location, "file"), json_integer_at(location, "line"),
                           json_text_at(access, "space"), json_text_at(access, "action"),
                           json_text_at(access, "array"), json_integer_at(origin, "line"),
                           json_integer_at(access, "width"));
}

static json_int_t get_sample_rank(const json_t *access) {
    return json_integer_at(json_object_get(access, "sample"), "rank");
}

static void merge_access(json_t *existing, json_t *addition) {
    for (const char *const *key = TEXTS("requests", "cost"); *key; key++)
        json_object_set_new(
            addition, *key,
            json_real(json_number_at(existing, *key) + json_number_at(addition, *key)));
    if (get_sample_rank(addition) > get_sample_rank(existing))
        json_object_update(existing, addition);
    else
        for (const char *const *key = TEXTS("requests", "cost"); *key; key++)
            json_object_set(existing, *key, json_object_get(addition, *key));
}

static json_t *merge_accesses(symbolizer *resolver, const json_t *trace) {
    json_t *by_key = json_object(), *all = json_array(), *access;
    size_t i;
    json_array_foreach(json_object_get(trace, "accesses"), i, access) {
        resolve_frames(resolver, access, "frames", "place");
        resolve_frames(resolver, access, "allocated_at", "origin");
        if (!json_object_get(access, "place")) continue;
        g_autofree char *key = format_access_key(access, json_object_get(trace, "launches"));
        if (json_object_get(by_key, key)) {
            merge_access(json_object_get(by_key, key), access);
        } else if (json_array_size(all) < MAX_ACCESSES) {
            json_object_set(by_key, key, access);
            json_array_append(all, access);
        }
    }
    json_decref(by_key);
    return all;
}

json_t *trace_view_create(const json_t *report, source_filter filter) {
    json_t *trace = json_deep_copy(json_object_get(report, "trace")), *entry;
    if (!trace) return nullptr;
    symbolizer *resolver = symbolizer_new(filter);
    size_t i;
    for (const char *const *key = TEXTS("accesses", "writers"); *key; key++) {
        json_array_foreach(json_object_get(trace, *key), i, entry) {
            symbolizer_expect(resolver, json_object_get(entry, "allocated_at"));
        }
    }
    json_object_set_new(trace, "accesses", merge_accesses(resolver, trace));
    json_array_foreach(json_object_get(trace, "writers"), i, entry) {
        resolve_frames(resolver, entry, "allocated_at", "origin");
    }
    symbolizer_free(resolver);
    return trace;
}
