#include "common.h"

/** The element count of the timed case. */
#define TIMED_COUNT 4099
/** In every case that is long enough, the correct result at this index equals the poison. */
#define POISON_INDEX 3001

/** Sets `out[i]` to `~in[i]`. Both arrays are in device memory. */
LAB_FUNCTION void invert(const unsigned *in, unsigned *out, int n);
