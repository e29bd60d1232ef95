/** @file warnings.h Tidies a compiler's messages. */
#ifndef GPULAB_WARNINGS_H
#define GPULAB_WARNINGS_H

/** Returns the messages with each warning only once. The caller frees them. */
char *warnings_once(const char *messages);

#endif
