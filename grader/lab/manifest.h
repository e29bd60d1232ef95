/**
 * @file manifest.h
 * Reads the YAML files that lab authors write. The first fault sets the document's error, with
 * STATUS_USAGE and a message that names the file and the line. From then on, lists and mappings
 * read as empty, so a reader can continue and test the error once.
 */
#ifndef GPULAB_MANIFEST_H
#define GPULAB_MANIFEST_H

#include <yaml.h>

#include "base/error.h"
#include "base/text.h"

/** A node of a document. Its `node` is nullptr where a key is absent. */
typedef struct {
    const char *path;          /**< The file. */
    yaml_document_t *document; /**< Holds every node and string. */
    yaml_node_t *node;         /**< The value here. */
    GError **error;            /**< Receives the first error. */
} manifest;

/** Loads a file whose `format` is at most `newest_format`. `path` must outlive the result. */
manifest manifest_open(const char *path, int newest_format, GError **error);
/** Parses any YAML that is already in memory. `path` names it in messages. */
manifest manifest_parse(const char *path, const char *text, size_t length, GError **error);
/** Frees a document, with the strings that were read from it. */
void manifest_close(manifest root);

/** Sets the document's error to a message that cites the line of `at`. */
[[gnu::format(printf, 2, 3)]] void manifest_error(manifest at, const char *format, ...);

/** Requires a mapping whose keys are all among `keys`, which end with nullptr. */
void manifest_allow(manifest at, const char *const *keys);
/** The value of a mapping's key, which may be absent. */
manifest manifest_get(manifest at, const char *key);
/** The value of a mapping's key, which must be there. */
manifest manifest_need(manifest at, const char *key);

/** The number of keys of a mapping; 0 if it is absent. */
size_t manifest_key_count(manifest at);
/** Key number `index` of a mapping. */
const char *manifest_key(manifest at, size_t index);
/** Key number `index` of a mapping, as a node whose line an error can cite. */
manifest manifest_get_key_node(manifest at, size_t index);
/** The number of items of a list; 0 if it is absent. */
size_t manifest_count(manifest at);
/** Item number `index` of a list. */
manifest manifest_item(manifest at, size_t index);

/** The text here, or `fallback` if it is absent. */
const char *manifest_text(manifest at, const char *fallback);
/** The number here, which may not be negative, or `fallback` if it is absent. */
double manifest_number(manifest at, double fallback);
/** The list of texts here, which the caller frees. */
text_list manifest_texts(manifest at);
/** The text here, which must be among `choices`. If it is absent, the first of them. */
const char *manifest_choice(manifest at, const char *const *choices);
/** The list of texts here, which must all be among `choices`. The caller frees it. */
[[nodiscard]] text_list manifest_read_choices(manifest at, const char *const *choices);
/** Requires that `name`, which occurs at `at`, is among `choices`. The error lists them. */
void manifest_check_name(manifest at, const char *name, const char *const *choices);

#endif
