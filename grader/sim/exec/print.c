#include "sim/exec/print.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

constexpr int MAX_OUTPUT = 16 << 20;
constexpr int MAX_TEXT = 1 << 16;
constexpr int MAX_WIDTH = 4096;
constexpr int MAX_FLAGS = 8;

typedef struct {
    print_source source;
    const char *cursor;
    uint64_t next_argument;
    uint32_t argument_count;
} printer;

static uint64_t read_value(print_source source, uint64_t address, uint32_t bytes) {
    return memory_access_read_lane(source.warp, source.call, source.lane, address, bytes,
                                   "is printed");
}

char *print_read_string(print_source source, uint64_t address, size_t max_length) {
    char text[MAX_TEXT];
    size_t length = 0;
    while (length < MIN(max_length, MAX_TEXT) &&
           (text[length] = (char)read_value(source, address + length, 1)))
        length++;
    return sim_format("%.*s", (int)length, text);
}

static uint64_t read_argument(printer *self, uint32_t bytes) {
    self->next_argument = ROUND_UP(self->next_argument, bytes) + bytes;
    self->argument_count++;
    return read_value(self->source, self->next_argument - bytes, bytes);
}

/* Parses a width or a precision. */
static int parse_number(printer *self) {
    long number = 0;
    if (*self->cursor == '*') {
        self->cursor++;
        number = (int32_t)read_argument(self, 4);
    }
    for (; isdigit((unsigned char)*self->cursor); self->cursor++)
        number = MIN(number * 10 + (*self->cursor - '0'), MAX_WIDTH);
    return (int)MAX(MIN(number, MAX_WIDTH), -MAX_WIDTH);
}

/* `pattern` has the flags and `*.*`, and space for the length modifier and the specifier. */
static char *format_argument(printer *self, char *pattern, int width, int precision) {
    size_t shorts = strspn(self->cursor, "h"), longs = strspn(self->cursor + shorts, "lLzjt");
    self->cursor += shorts + longs;
    char specifier = *self->cursor, *end = pattern + strlen(pattern);
    if (!specifier || !strchr("diuoxXcpfFeEgGaAs%", specifier)) return nullptr;
    self->cursor++;
    if (specifier == '%') return sim_format("%%");
    if (specifier == 'c')
        return sim_format(strchr(pattern, '-') ? "%-*c" : "%*c", width,
                          (int)read_argument(self, 4));
    if (specifier == 'p')
        return sim_format("%#*llx", width, (unsigned long long)read_argument(self, 8));
    if (strchr("diuoxX", specifier)) {
        end = stpcpy(end, longs ? "ll" : shorts > 1 ? "hh" : shorts ? "h" : "");
        *end = specifier;
        return longs ? sim_format(pattern, width, precision, (long long)read_argument(self, 8))
                     : sim_format(pattern, width, precision, (int)read_argument(self, 4));
    }
    *end = specifier;
    union {
        uint64_t bits;
        double f64;
    } value = {read_argument(self, 8)};
    if (specifier != 's') return sim_format(pattern, width, precision, value.f64);
    char *text =
        value.bits ? print_read_string(self->source, value.bits, (size_t)precision) : nullptr;
    char *padded = sim_format(pattern, width, precision, text ? text : "(null)");
    free(text);
    return padded;
}

/* Formats the conversion at the cursor. An invalid one is printed verbatim. */
static char *format_conversion(printer *self) {
    const char *start = self->cursor++;
    char pattern[MAX_FLAGS + sizeof "%*.*lld"] = "%";
    size_t flags = strspn(self->cursor, "-+ #0");
    memcpy(mempcpy(pattern + 1, self->cursor, MIN(flags, MAX_FLAGS)), "*.*", sizeof "*.*");
    self->cursor += flags;
    int width = parse_number(self), precision = -1;
    if (*self->cursor == '.') {
        self->cursor++;
        precision = parse_number(self);
    }
    char *text = format_argument(self, pattern, width, precision);
    return text ? text : sim_format("%.*s", (int)(self->cursor - start), start);
}

uint32_t print_run_printf(print_source source, uint64_t format, uint64_t arguments) {
    if (!format) return UINT32_MAX;
    worker_state *worker = source.warp->worker;
    uint32_t block = source.warp->block->index;
    size_t start = worker->printf_output.count;
    char *text = print_read_string(source, format, SIZE_MAX);
    printer self = {source, text, arguments, 0};
    while (*self.cursor && worker->printf_output.count <= MAX_OUTPUT) {
        if (*self.cursor != '%') {
            LIST_PUSH(worker->printf_output, *self.cursor++);
            continue;
        }
        char *converted = format_conversion(&self);
        for (const char *cursor = converted; *cursor; cursor++)
            LIST_PUSH(worker->printf_output, *cursor);
        free(converted);
    }
    free(text);
    size_t end = worker->printf_output.count, range_count = worker->printed_ranges.count;
    if (range_count && worker->printed_ranges.items[range_count - 1].block == block)
        worker->printed_ranges.items[range_count - 1].end = end;
    else
        LIST_PUSH(worker->printed_ranges, (printed_range){block, worker, start, end});
    if ((worker->launch->printed_bytes += end - start) > MAX_OUTPUT)
        worker_refuse_launch(worker, findings_report_limit, "16 MiB of printf from one launch");
    return self.argument_count;
}

static int compare_by_block(const void *a, const void *b) {
    return ((const printed_range *)a)->block < ((const printed_range *)b)->block ? -1 : 1;
}

void print_collect_output(launch_state *launch) {
    if (!launch->printed_bytes) return;
    LIST(printed_range) ranges = {};
    for (int i = 0; i < launch->worker_count; i++)
        LIST_EACH(range, launch->workers[i].printed_ranges) LIST_PUSH(ranges, *range);
    /* A serial attempt may interleave its blocks, and its output is in order already. */
    if (launch->is_parallel && ranges.count)
        qsort(ranges.items, ranges.count, sizeof *ranges.items, compare_by_block);
    LIST_EACH(range, ranges)
    for (size_t i = range->start; i < range->end; i++)
        LIST_PUSH(launch->result.printf_output, range->worker->printf_output.items[i]);
    free(ranges.items);
}
