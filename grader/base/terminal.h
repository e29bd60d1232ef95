/** @file terminal.h Colour and a progress line, on a terminal only; printing untrusted text. */
#ifndef GPULAB_TERMINAL_H
#define GPULAB_TERMINAL_H

#include <stddef.h>
#include <stdio.h>

/** How text looks. */
typedef enum {
    TERMINAL_PLAIN,
    TERMINAL_BOLD,
    TERMINAL_DIM,
    TERMINAL_RED,
    TERMINAL_GREEN,
    TERMINAL_YELLOW,
    TERMINAL_CYAN,
} terminal_style;

/** Whether `stream` is a terminal that can redraw a line. */
bool terminal_is_live(FILE *stream);

/**
 * Prints as fprintf does, escaped by terminal_escape(), so any argument may be untrusted. The style
 * applies on a terminal unless NO_COLOR is set. Clears the progress line first.
 */
void terminal_print(FILE *stream, terminal_style style, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/** Spells out control characters but for newline and tab, as `\x1b`. The caller frees it. */
char *terminal_escape(const char *text);

/** Shows a line on standard error that the next one replaces. */
void terminal_progress(const char *format, ...) __attribute__((format(printf, 1, 2)));
/** Shows a bar, "done/total", the time left judged from `seconds` so far, and `label`. */
void terminal_progress_bar(size_t done, size_t total, double seconds, const char *label);
/** Removes the progress line. */
void terminal_progress_clear(void);

/** Writes another program's output to `descriptor` as it is. Clears the progress line first. */
void terminal_relay(int descriptor, const char *bytes, size_t length);
/** Whether relayed output has left the terminal's cursor after the start of a line. */
bool terminal_is_within_relayed_line(void);
/** Ends such a line, so that a message or the progress line does not join or replace it. */
void terminal_end_relayed_line(void);

#endif
