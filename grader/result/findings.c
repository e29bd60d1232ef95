// Maps the simulator's findings to the student's lines, and merges duplicates.
#include "result/findings.h"

#include "base/json.h"
#include "result/finding_kind.h"
#include "sim/sim.h"

const char *const FINDING_SEVERITY_NAMES[] = {
    [SEVERITY_WARNING] = "warning", [SEVERITY_ERROR] = "error", nullptr};

static void append_sentence(char **text, const char *sentence) {
    g_autofree char *previous = *text;
    *text = g_strstrip(g_strjoin(" ", previous ? previous : "", sentence, nullptr));
}

// A location outside the student's code is dropped, and its note joins the preceding text.
static finding *convert_finding(const json_t *raw, symbolizer *resolver) {
    finding *converted = finding_new((finding){
        .kind = g_strdup(json_text_at(raw, "kind")),
        .severity =
            text_equal(json_text_at(raw, "severity"), "error") ? SEVERITY_ERROR : SEVERITY_WARNING,
        .message = g_strdup(json_text_at(raw, "message")),
        .advice = g_strdup(""),
        .has_repeat_count = true,
        .repeat_count = json_integer_at(raw, "repeats"),
    });
    char **text = &converted->advice;
    json_int_t role = SIM_ROLE_PLAIN;
    const json_t *raw_locations = json_object_get(raw, "locations");
    for (size_t i = 0; i < json_array_size(raw_locations); i++) {
        const json_t *raw_location = json_array_get(raw_locations, i);
        json_auto_t *line = symbolizer_find(resolver, json_object_get(raw_location, "frames"));
        source_location *location = source_location_from_json(line);
        if (role == SIM_ROLE_LINKED && (!location || text == &converted->advice))
            append_sentence(text, location ? "the line above." : "a line outside your code.");
        if (location) {
            source_location_list_append(&converted->locations, location);
            text = &location->note;
        }
        role = json_integer_at(raw_location, "role");
        if (location || role != SIM_ROLE_HISTORY)
            append_sentence(text, json_text_at(raw_location, "note"));
    }
    append_sentence(&converted->advice, json_text_at(raw, "advice"));
    return converted;
}

static bool is_same_line(const source_location *left, const source_location *right) {
    return left->line == right->line && text_equal(left->file, right->file);
}

// Either access of a race may execute first, so the order of its two lines is insignificant.
static bool is_reversed_race(const finding *left, const finding *right) {
    finding_kind kind = finding_kind_find(left->kind);
    return (kind == FINDING_SHARED_RACE || kind == FINDING_GLOBAL_RACE) &&
           left->locations.count == 2 &&
           is_same_line(left->locations.items[0], right->locations.items[1]) &&
           is_same_line(left->locations.items[1], right->locations.items[0]);
}

static bool is_duplicate(const finding *left, const finding *right) {
    if (!text_equal(left->kind, right->kind) || left->severity != right->severity ||
        left->locations.count != right->locations.count)
        return false;
    if (!left->locations.count) return text_equal(left->message, right->message);
    for (size_t i = 0; i < left->locations.count; i++)
        if (!is_same_line(left->locations.items[i], right->locations.items[i]))
            return is_reversed_race(left, right);
    return true;
}

size_t findings_count_errors(const finding_list *findings) {
    size_t count = 0;
    for (size_t i = 0; i < findings->count; i++)
        count += findings->items[i]->severity == SEVERITY_ERROR;
    return count;
}

bool findings_have_kind(const finding_list *findings, const char *kind) {
    for (size_t i = 0; i < findings->count; i++)
        if (text_equal(findings->items[i]->kind, kind)) return true;
    return false;
}

bool findings_contain(const finding_list *findings, const finding *candidate) {
    for (size_t i = 0; i < findings->count; i++)
        if (is_duplicate(findings->items[i], candidate)) return true;
    return false;
}

void findings_add(finding_list *findings, const finding *addition) {
    for (size_t i = 0; i < findings->count; i++) {
        finding *existing = findings->items[i];
        if (!is_duplicate(existing, addition)) continue;
        // The sum is unsigned, because a forged report can make it overflow.
        existing->repeat_count =
            (int64_t)((uint64_t)existing->repeat_count + (uint64_t)addition->repeat_count + 1);
        existing->has_repeat_count = true;
        return;
    }
    size_t index =
        addition->severity == SEVERITY_ERROR ? findings_count_errors(findings) : findings->count;
    finding_list_append(findings, nullptr);
    for (size_t i = findings->count - 1; i > index; i--)
        findings->items[i] = findings->items[i - 1];
    findings->items[index] = finding_copy(addition);
}

finding_list findings_from_report(const json_t *report, source_filter filter) {
    const json_t *raw_findings = json_object_get(report, "findings");
    symbolizer *resolver = symbolizer_new(filter);
    for (size_t i = 0; i < json_array_size(raw_findings); i++) {
        const json_t *locations = json_object_get(json_array_get(raw_findings, i), "locations");
        for (size_t j = 0; j < json_array_size(locations); j++)
            symbolizer_expect(resolver, json_object_get(json_array_get(locations, j), "frames"));
    }
    finding_list findings = {};
    for (size_t i = 0; i < json_array_size(raw_findings); i++) {
        g_autoptr(finding) converted = convert_finding(json_array_get(raw_findings, i), resolver);
        findings_add(&findings, converted);
    }
    symbolizer_free(resolver);
    return findings;
}

source_location *findings_locate_unsupported_call(const json_t *report, source_filter filter) {
    const json_t *frames = json_object_get(report, "unsupported_frames");
    if (!json_array_size(frames)) return nullptr;
    symbolizer *resolver = symbolizer_new(filter);
    symbolizer_expect(resolver, frames);
    json_auto_t *line = symbolizer_find(resolver, frames);
    symbolizer_free(resolver);
    return source_location_from_json(line);
}
