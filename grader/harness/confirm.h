/**
 * @file confirm.h
 * Confirms against the reference the elements of a sampled result that look unwritten.
 *
 * A correct value can equal the poison, and only the reference can tell. The reference is the
 * test's own code, so a round of TIMED() with such *suspects* is replayed with the same inputs. In
 * the replay, FOR_SAMPLED() visits the indices that compute the suspects, and the values that the
 * original round returned are compared with the reference's.
 */
#ifndef GPULAB_HARNESS_CONFIRM_H
#define GPULAB_HARNESS_CONFIRM_H

#include "harness/compare.h"

/** Records the elements of a result that look unwritten, for the replay of this round. */
void confirm_record_suspects(const comparison *compared);

/** Whether this round has recorded suspects. */
[[nodiscard]] bool confirm_has_suspects(void);

/** In a replay, gives a new buffer's suspects a second poison, so that storing the first shows. */
void confirm_mark_suspects(const buffer_record *record);

/** In a replay, starts a loop over 0 to `count` - 1, and returns its first index. */
[[nodiscard]] int confirm_get_first_index(int count);

/** Returns the loop's next index, or -1 once the suspects are computed or one has proved wrong. */
[[nodiscard]] int confirm_get_next_index(void);

/** In a replay, puts the suspects' original values into the result that is to be compared. */
void confirm_restore_suspects(const buffer_record *record);

/** Discards the suspects. */
void confirm_clear_suspects(void);

#endif
