#include "safetensors.h"

#include <stdint.h>
#include <string.h>

#include "files.h"
#include "output.h"

struct safetensors {
    char *path;
    GMappedFile *mapping;
    json_t *header;
    const char *data;
};

static void check_offsets(const safetensors *file, size_t data_size) {
    const char *name = nullptr;
    json_t *entry = nullptr;
    json_object_foreach(file->header, name, entry) {
        json_int_t begin = 0, end = 0;
        if (json_unpack(entry, "{s:[II!]}", "data_offsets", &begin, &end) || begin < 0 ||
            end < begin)
            output_exit_with_error("%s: tensor %s has invalid data_offsets", file->path, name);
        if ((size_t)end > data_size)
            output_exit_with_error("%s is truncated: tensor %s ends at byte %lld of %zu",
                                   file->path, name, end, data_size);
    }
}

safetensors *safetensors_open(const char *path) {
    safetensors *file = g_new0(safetensors, 1);
    file->path = g_strdup(path);
    file->mapping = files_map(path);
    const char *bytes = g_mapped_file_get_contents(file->mapping);
    size_t size = g_mapped_file_get_length(file->mapping);
    uint64_t header_size = 0;
    if (size <= sizeof header_size || bytes[sizeof header_size] != '{')
        output_exit_with_error("%s is not a safetensors file", path);
    memcpy(&header_size, bytes, sizeof header_size);
    size -= sizeof header_size;
    if (header_size > size) output_exit_with_error("%s is truncated in its header", path);
    json_error_t error;
    file->header = json_loadb(bytes + sizeof header_size, header_size, 0, &error);
    if (!file->header) output_exit_with_error("%s has an invalid header: %s", path, error.text);
    json_object_del(file->header, "__metadata__");
    file->data = bytes + sizeof header_size + header_size;
    check_offsets(file, size - header_size);
    return file;
}

void safetensors_close(safetensors *file) {
    json_decref(file->header);
    g_mapped_file_unref(file->mapping);
    g_free(file->path);
    g_free(file);
}

bool safetensors_has_tensor(const safetensors *file, const char *name) {
    return json_object_get(file->header, name) != nullptr;
}

// The bytes need not be aligned.
static float widen_half(const char *bytes, bool is_bfloat) {
    union {
        uint16_t bits;
        _Float16 value;
    } half;
    memcpy(&half, bytes, sizeof half);
    union {
        uint32_t bits;
        float value;
    } widened = {(uint32_t)half.bits << 16};
    return is_bfloat ? widened.value : (float)half.value;
}

float *safetensors_read_tensor(const safetensors *file, const char *name, size_t rows,
                               size_t columns) {
    json_t *entry = json_object_get(file->header, name), *shape = nullptr;
    if (!entry) output_exit_with_error("%s has no tensor %s", file->path, name);
    const char *type = nullptr;
    json_int_t begin = 0, end = 0;
    if (json_unpack(entry, "{s:s, s:o, s:[II]}", "dtype", &type, "shape", &shape, "data_offsets",
                    &begin, &end))
        output_exit_with_error("%s: tensor %s needs a dtype and a shape", file->path, name);
    json_auto_t *expected_shape = rows ? json_pack("[II]", (json_int_t)rows, (json_int_t)columns)
                                       : json_pack("[I]", (json_int_t)columns);
    if (!json_equal(shape, expected_shape))
        output_exit_with_error("%s: tensor %s has shape %s, but config.json implies %s", file->path,
                               name, json_dumps(shape, JSON_ENCODE_ANY),
                               json_dumps(expected_shape, 0));
    bool is_float = g_str_equal(type, "F32"), is_bfloat = g_str_equal(type, "BF16");
    if (!is_float && !is_bfloat && !g_str_equal(type, "F16"))
        output_exit_with_error("%s: tensor %s has dtype %s, not F32, F16 or BF16", file->path, name,
                               type);
    size_t count = MAX(rows, 1) * columns, size = count * (is_float ? 4 : 2);
    if ((size_t)(end - begin) != size)
        output_exit_with_error("%s: tensor %s has %lld bytes, but its shape needs %zu", file->path,
                               name, end - begin, size);
    if (is_float) return g_memdup2(file->data + begin, size);
    float *values = g_new(float, count);
    for (size_t i = 0; i < count; i++)
        values[i] = widen_half(file->data + begin + 2 * i, is_bfloat);
    return values;
}
