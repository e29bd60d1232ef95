// Typed access to a YAML document, with errors that name the line.
#include "lab/manifest.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/memory.h"

constexpr int MAX_DEPTH = 64;
constexpr size_t MAX_NODE_COUNT = 20'000;
constexpr size_t MAX_TEXT_BYTES = 4 * MIB;

static void set_error_at_line(manifest at, size_t line_index, const char *message) {
    g_autofree char *display_path = files_shown(at.path);
    error_set(at.error, STATUS_USAGE, "%s:%zu: %s", display_path, line_index + 1, message);
}

void manifest_error(manifest at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    set_error_at_line(at, at.node ? at.node->start_mark.line : 0, message);
}

static void open_parser(yaml_parser_t *parser, const char *text, size_t length) {
    yaml_parser_initialize(parser);
    yaml_parser_set_input_string(parser, (const unsigned char *)text, length);
}

static void check_limits(manifest at, yaml_mark_t mark, int depth, bool is_too_large) {
    if (depth <= MAX_DEPTH && !is_too_large) return;
    g_autofree char *message =
        depth > MAX_DEPTH
            ? g_strdup_printf("lists and mappings are nested more than %d deep", MAX_DEPTH)
            : g_strdup_printf("the file exceeds %zu keys and values, or %zu MiB of text, with its "
                              "aliases expanded",
                              MAX_NODE_COUNT, MAX_TEXT_BYTES / MIB);
    set_error_at_line(at, mark.line, message);
}

// libyaml's loader takes quadratic time in the depth and in the number of anchors, so the events
// are checked first. A syntax error is left for the loader to report.
static void check_events(manifest root, const char *text, size_t length, size_t max_node_count) {
    yaml_parser_t parser;
    open_parser(&parser, text, length);
    yaml_event_t event;
    int depth = 0;
    size_t node_count = 0;
    for (bool is_done = false; !is_done && yaml_parser_parse(&parser, &event);) {
        yaml_event_type_t type = event.type;
        bool opens = type == YAML_SEQUENCE_START_EVENT || type == YAML_MAPPING_START_EVENT;
        depth += opens - (type == YAML_SEQUENCE_END_EVENT || type == YAML_MAPPING_END_EVENT);
        node_count += opens || type == YAML_SCALAR_EVENT || type == YAML_ALIAS_EVENT;
        check_limits(root, event.start_mark, depth, node_count > max_node_count);
        is_done = *root.error || type == YAML_DOCUMENT_END_EVENT || type == YAML_STREAM_END_EVENT;
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
}

static manifest load_document(manifest root, const char *text, size_t length,
                              size_t max_node_count) {
    check_events(root, text, length, max_node_count);
    if (*root.error) return root;
    yaml_parser_t parser;
    open_parser(&parser, text, length);
    root.document = g_new0(yaml_document_t, 1);
    if (yaml_parser_load(&parser, root.document)) {
        root.node = yaml_document_get_root_node(root.document);
    } else {
        g_autofree char *message = g_strdup_printf("this is not YAML in UTF-8: %s", parser.problem);
        set_error_at_line(root, parser.problem_mark.line, message);
        g_clear_pointer(&root.document, g_free);
    }
    yaml_parser_delete(&parser);
    return root;
}

manifest manifest_parse(const char *path, const char *text, size_t length, GError **error) {
    return load_document((manifest){.path = path, .error = error}, text, length, SIZE_MAX);
}

static manifest get_node(manifest parent, int id) {
    parent.node = yaml_document_get_node(parent.document, id);
    return parent;
}

typedef struct {
    size_t node_count, text_bytes;
} expanded_size;

// Visits a node once for each alias of it, so a cycle exceeds MAX_DEPTH.
static void check_expansion(manifest at, int depth, expanded_size *size) {
    const yaml_node_t *node = at.node;
    size->node_count++;
    if (node->type == YAML_SCALAR_NODE)
        size->text_bytes += node->data.scalar.length;
    else
        depth++;
    check_limits(at, node->start_mark, depth,
                 size->node_count > MAX_NODE_COUNT || size->text_bytes > MAX_TEXT_BYTES);
    for (size_t i = 0; node->type == YAML_SEQUENCE_NODE && i < manifest_count(at); i++)
        check_expansion(manifest_item(at, i), depth, size);
    for (size_t i = 0; node->type == YAML_MAPPING_NODE && i < manifest_key_count(at); i++) {
        check_expansion(manifest_get_key_node(at, i), depth, size);
        check_expansion(get_node(at, node->data.mapping.pairs.start[i].value), depth, size);
    }
}

manifest manifest_open(const char *path, int newest_format, GError **error) {
    size_t length = 0;
    manifest root = {.path = path, .error = error};
    g_autofree char *text = files_read(path, MIB, &length);
    if (text)
        root = load_document(root, text, length, MAX_NODE_COUNT);
    else
        error_set(error, STATUS_USAGE, "cannot read %s: %s", path, strerror(errno));
    if (root.node) check_expansion(root, 0, &(expanded_size){});
    manifest format = manifest_need(root, "format");
    if (manifest_number(format, 0) > newest_format)
        manifest_error(format, "format %s needs a newer gpulab", manifest_text(format, ""));
    return root;
}

void manifest_close(manifest root) {
    if (root.document) yaml_document_delete(root.document);
    free(root.document);
}

// Returns whether `at` is present and readable as `type`. Another type is an error.
static bool require_type(manifest at, yaml_node_type_t type, const char *message) {
    if (at.node && at.node->type != type) manifest_error(at, "%s", message);
    return at.node && !*at.error;
}

size_t manifest_key_count(manifest at) {
    if (!require_type(at, YAML_MAPPING_NODE, "expected `key: value` lines here")) return 0;
    return (size_t)(at.node->data.mapping.pairs.top - at.node->data.mapping.pairs.start);
}

manifest manifest_get_key_node(manifest at, size_t index) {
    return get_node(at, at.node->data.mapping.pairs.start[index].key);
}

const char *manifest_key(manifest at, size_t index) {
    return manifest_text(manifest_get_key_node(at, index), "");
}

manifest manifest_get(manifest at, const char *key) {
    manifest found = {.path = at.path, .document = at.document, .error = at.error};
    for (size_t i = 0; i < manifest_key_count(at); i++) {
        if (!text_equal(manifest_key(at, i), key)) continue;
        if (found.node) manifest_error(manifest_get_key_node(at, i), "`%s` is given twice", key);
        found = get_node(at, at.node->data.mapping.pairs.start[i].value);
    }
    return found;
}

manifest manifest_need(manifest at, const char *key) {
    manifest found = manifest_get(at, key);
    if (!found.node) manifest_error(at, "`%s` is missing", key);
    return found;
}

void manifest_check_name(manifest at, const char *name, const char *const *choices) {
    if (g_strv_contains(choices, name)) return;
    g_autofree char *valid_names = g_strjoinv(", ", (char **)choices);
    manifest_error(at, "`%.80s` is not one of: %s", name, valid_names);
}

const char *manifest_choice(manifest at, const char *const *choices) {
    const char *text = manifest_text(at, choices[0]);
    manifest_check_name(at, text, choices);
    return text;
}

text_list manifest_read_choices(manifest at, const char *const *choices) {
    for (size_t i = 0; i < manifest_count(at); i++) manifest_choice(manifest_item(at, i), choices);
    return manifest_texts(at);
}

void manifest_allow(manifest at, const char *const *keys) {
    for (size_t i = 0; i < manifest_key_count(at); i++)
        manifest_choice(manifest_get_key_node(at, i), keys);
}

size_t manifest_count(manifest at) {
    if (!require_type(at, YAML_SEQUENCE_NODE, "expected a list here")) return 0;
    return (size_t)(at.node->data.sequence.items.top - at.node->data.sequence.items.start);
}

manifest manifest_item(manifest at, size_t index) {
    return get_node(at, at.node->data.sequence.items.start[index]);
}

const char *manifest_text(manifest at, const char *fallback) {
    if (!require_type(at, YAML_SCALAR_NODE,
                      "expected text here; put it in quotes if it holds a colon"))
        return fallback;
    return (const char *)at.node->data.scalar.value;
}

double manifest_number(manifest at, double fallback) {
    if (!at.node) return fallback;
    const char *text = manifest_text(at, "");
    char *end = nullptr;
    double number = strtod(text, &end);
    if (end == text || *end || !isfinite(number) || number < 0)
        manifest_error(at, "expected a number such as 2 or 0.5, not `%s`", text);
    return *at.error ? fallback : number;
}

text_list manifest_texts(manifest at) {
    text_list texts = {};
    for (size_t i = 0; i < manifest_count(at); i++)
        text_list_add(&texts, manifest_text(manifest_item(at, i), ""));
    return texts;
}
