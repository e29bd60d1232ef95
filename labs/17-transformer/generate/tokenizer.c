// Text is split into words, and each word starts as a token for each byte. The adjacent pair with
// the earliest merge rule is then replaced by its merged token, until no rule applies.
#include "tokenizer.h"

#include <stdint.h>
#include <string.h>

#include "files.h"
#include "output.h"

// Unicode's White_Space property, which \s does not match exactly.
#define SPACE "\\t-\\r\\x{85}\\p{Z}"
static const char WORD_PATTERN[] = "'s|'t|'re|'ve|'m|'ll|'d| ?\\p{L}+| ?\\p{N}+"
                                   "| ?[^" SPACE "\\p{L}\\p{N}]+"
                                   "|[" SPACE "]+(?![^" SPACE "])|[" SPACE "]+";
static const char END_OF_TEXT[] = "<|endoftext|>";

typedef struct {
    int64_t pair; // The key, from pack_pair().
    size_t rank;
    int merged_token;
} merge_rule;

struct tokenizer {
    char *directory;
    int vocabulary;
    json_t *ids;           // From each token's symbols to its ID.
    json_t *special_ids;   // From the text of each token that is never split to its ID.
    GString **token_bytes; // By ID; nullptr for an unused one.
    int byte_tokens[256];
    GHashTable *merges; // A set of merge_rule.
};

static int64_t pack_pair(int left, int right) {
    return (int64_t)left << 32 | right;
}

// g_int64_hash ignores the upper half before GLib 2.76.
static guint hash_pair(const void *key) {
    return (guint)(*(const uint64_t *)key * 0x9e3779b97f4a7c15 >> 32);
}

// The files spell each byte as a printable character: itself, or else the next one from U+0100.
static void list_byte_symbols(gunichar symbols[256]) {
    gunichar next_symbol = 0x100;
    for (gunichar byte = 0; byte < 256; byte++)
        symbols[byte] =
            (byte > ' ' && byte <= '~') || (byte > 0xa0 && byte != 0xad) ? byte : next_symbol++;
}

static int get_id(const tokenizer *codec, const json_t *ids, const char *token) {
    const json_t *id = json_object_get(ids, token);
    if (!json_is_integer(id) || json_integer_value(id) < 0 ||
        json_integer_value(id) >= codec->vocabulary)
        output_exit_with_error("the tokenizer in %s has no ID below vocab_size, %d, for token `%s`",
                               codec->directory, codec->vocabulary, token);
    return (int)json_integer_value(id);
}

// Returns the empty bytes of a token.
static GString *define_token(tokenizer *codec, int id) {
    if (!codec->token_bytes[id]) codec->token_bytes[id] = g_string_new(nullptr);
    return g_string_truncate(codec->token_bytes[id], 0);
}

static void index_tokens(tokenizer *codec) {
    gunichar symbols[256];
    list_byte_symbols(symbols);
    char symbol_bytes[512] = {};
    for (int byte = 0; byte < 256; byte++) {
        char symbol[8] = {};
        g_unichar_to_utf8(symbols[byte], symbol);
        codec->byte_tokens[byte] = get_id(codec, codec->ids, symbol);
        symbol_bytes[symbols[byte]] = (char)byte;
    }
    const char *token = nullptr;
    json_t *id = nullptr;
    json_object_foreach(codec->ids, token, id) {
        GString *bytes = define_token(codec, get_id(codec, codec->ids, token));
        for (const char *symbol = token; *symbol; symbol = g_utf8_next_char(symbol)) {
            gunichar character = g_utf8_get_char(symbol);
            if (character < sizeof symbol_bytes &&
                symbols[(guchar)symbol_bytes[character]] == character)
                g_string_append_c(bytes, symbol_bytes[character]);
            else
                g_string_append_unichar(bytes, character);
        }
    }
    if (json_object_get(codec->ids, END_OF_TEXT))
        json_object_set(codec->special_ids, END_OF_TEXT, json_object_get(codec->ids, END_OF_TEXT));
    json_object_foreach(codec->special_ids, token, id) {
        g_string_append(define_token(codec, get_id(codec, codec->special_ids, token)), token);
    }
}

// `rule` is two tokens' symbols, with a space between them.
static void add_merge(tokenizer *codec, const char *rule, size_t rank) {
    g_auto(GStrv) parts = g_strsplit(rule, " ", 0);
    if (g_strv_length(parts) != 2)
        output_exit_with_error("the tokenizer in %s has the merge `%s`, which is not two tokens",
                               codec->directory, rule);
    g_autofree char *merged = g_strjoinv("", parts);
    merge_rule entry = {
        pack_pair(get_id(codec, codec->ids, parts[0]), get_id(codec, codec->ids, parts[1])), rank,
        get_id(codec, codec->ids, merged)};
    g_hash_table_add(codec->merges, g_memdup2(&entry, sizeof entry));
}

static void read_combined_file(tokenizer *codec, const char *path) {
    json_auto_t *root = files_read_json(path);
    json_t *merges = nullptr, *item = nullptr;
    if (json_unpack(root, "{s:{s:O, s:o}}", "model", "vocab", &codec->ids, "merges", &merges) ||
        !json_is_array(merges))
        output_exit_with_error("%s lacks the vocab and the merges of a BPE model", path);
    size_t index = 0;
    json_array_foreach(merges, index, item) {
        const char *left = "", *right = "";
        json_unpack(item, "[ss]", &left, &right);
        g_autofree char *rule = json_is_string(item) ? g_strdup(json_string_value(item))
                                                     : g_strjoin(" ", left, right, nullptr);
        add_merge(codec, rule, index);
    }
    json_array_foreach(json_object_get(root, "added_tokens"), index, item) {
        const char *text = json_string_value(json_object_get(item, "content"));
        if (text && *text) json_object_set(codec->special_ids, text, json_object_get(item, "id"));
    }
}

static void read_separate_files(tokenizer *codec) {
    g_autofree char *vocabulary_path = g_build_filename(codec->directory, "vocab.json", nullptr);
    g_autofree char *merges_path = g_build_filename(codec->directory, "merges.txt", nullptr);
    if (!g_file_test(vocabulary_path, G_FILE_TEST_EXISTS))
        output_exit_with_error("%s has neither tokenizer.json nor vocab.json", codec->directory);
    codec->ids = files_read_json(vocabulary_path);
    g_autofree char *text = files_read_text(merges_path);
    g_auto(GStrv) lines = g_strsplit_set(text, "\r\n", 0);
    for (size_t i = g_str_has_prefix(text, "#version"); lines[i]; i++)
        if (*g_strstrip(lines[i])) add_merge(codec, lines[i], i);
}

tokenizer *tokenizer_load(const char *directory, int vocabulary) {
    tokenizer *codec = g_new(tokenizer, 1);
    *codec = (tokenizer){
        .directory = g_strdup(directory),
        .vocabulary = vocabulary,
        .special_ids = json_object(),
        .token_bytes = g_new0(GString *, vocabulary),
        .merges = g_hash_table_new_full(hash_pair, g_int64_equal, g_free, nullptr),
    };
    g_autofree char *path = g_build_filename(directory, "tokenizer.json", nullptr);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        read_combined_file(codec, path);
    else
        read_separate_files(codec);
    index_tokens(codec);
    return codec;
}

void tokenizer_free(tokenizer *codec) {
    for (int id = 0; id < codec->vocabulary; id++)
        if (codec->token_bytes[id]) g_string_free(codec->token_bytes[id], true);
    g_free((void *)codec->token_bytes);
    g_hash_table_unref(codec->merges);
    json_decref(codec->special_ids);
    json_decref(codec->ids);
    g_free(codec->directory);
    g_free(codec);
}

static const merge_rule *find_first_merge(const tokenizer *codec, const int *tokens, size_t count) {
    const merge_rule *first = nullptr;
    for (size_t i = 0; i + 1 < count; i++) {
        int64_t pair = pack_pair(tokens[i], tokens[i + 1]);
        const merge_rule *rule = g_hash_table_lookup(codec->merges, &pair);
        if (rule && (!first || rule->rank < first->rank)) first = rule;
    }
    return first;
}

static void encode_word(const tokenizer *codec, const char *word, size_t count, GArray *result) {
    g_autofree int *tokens = g_new(int, count);
    for (size_t i = 0; i < count; i++) tokens[i] = codec->byte_tokens[(guchar)word[i]];
    for (const merge_rule *rule; (rule = find_first_merge(codec, tokens, count));) {
        size_t new_count = 0;
        for (size_t i = 0; i < count; i++) {
            bool is_match = i + 1 < count && pack_pair(tokens[i], tokens[i + 1]) == rule->pair;
            tokens[new_count++] = is_match ? rule->merged_token : tokens[i];
            i += is_match;
        }
        count = new_count;
    }
    g_array_append_vals(result, tokens, (guint)count);
}

static void encode_words(const tokenizer *codec, const char *text, size_t length, GArray *result) {
    g_autoptr(GRegex) regex = g_regex_new(WORD_PATTERN, 0, 0, nullptr);
    g_autoptr(GMatchInfo) match = nullptr;
    g_regex_match_full(regex, text, (gssize)length, 0, 0, &match, nullptr);
    for (; g_match_info_matches(match); g_match_info_next(match, nullptr)) {
        int start = 0, end = 0;
        g_match_info_fetch_pos(match, 0, &start, &end);
        encode_word(codec, text + start, end - start, result);
    }
}

// Returns the longest special token that `text` starts with, or nullptr.
static const char *match_special_token(const tokenizer *codec, const char *text) {
    const char *token = nullptr, *longest = nullptr;
    json_t *id = nullptr;
    json_object_foreach(codec->special_ids, token, id) {
        if (strncmp(text, token, strlen(token)) == 0 &&
            (!longest || strlen(token) > strlen(longest)))
            longest = token;
    }
    return longest;
}

GArray *tokenizer_encode(const tokenizer *codec, const char *text) {
    GArray *result = g_array_new(false, false, sizeof(int));
    while (*text) {
        const char *end = text, *special = nullptr;
        while (*end && !(special = match_special_token(codec, end))) end++;
        encode_words(codec, text, end - text, result);
        if (!special) break;
        int id = get_id(codec, codec->special_ids, special);
        g_array_append_val(result, id);
        text = end + strlen(special);
    }
    return result;
}

void tokenizer_decode(const tokenizer *codec, int token, GString *bytes) {
    const GString *token_bytes = codec->token_bytes[token];
    if (token_bytes) g_string_append_len(bytes, token_bytes->str, (gssize)token_bytes->len);
}
