// Creates errors in gpulab's GError domain.
#include "base/error.h"

#include <errno.h>
#include <string.h>

bool error_set(GError **error, status_code status, const char *format, ...) {
    if (*error) return false;
    va_list arguments;
    va_start(arguments, format);
    *error = g_error_new_valist(g_quark_from_static_string("gpulab"), status, format, arguments);
    va_end(arguments);
    return false;
}

bool error_set_from_errno(GError **error, const char *verb, const char *path) {
    return error_set(error, STATUS_MACHINE, "cannot %s %s: %s", verb, path, strerror(errno));
}
