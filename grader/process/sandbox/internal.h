/** @file internal.h The three means of confinement. sandbox.c alone uses them. */
#ifndef GPULAB_SANDBOX_PARTS_H
#define GPULAB_SANDBOX_PARTS_H

#include "base/text.h"
#include "process/sandbox/sandbox.h"

/** A group that every process which leaves root belongs to, and no real user does. */
constexpr int SANDBOX_CONFINED_GROUP = 60598;

/** The version of Landlock that the kernel offers, or 0. */
int sandbox_landlock_version(void);

/** Makes the Landlock rules for a policy, with `hidden` left out. Returns a descriptor or -1. */
int sandbox_landlock_prepare(const sandbox_policy *policy, const char *program,
                             const text_list *hidden);

/** Enforces and closes the rules. */
bool sandbox_landlock_enforce(int rules);

/** Filters system calls. Without Landlock, that includes those which make or change files. */
bool sandbox_filter_calls(const sandbox_policy *policy, bool has_landlock);

/** Whether this process is root, and has other users that it can become. */
bool sandbox_can_change_user(void);

/** Gives up root's powers, for a user of this process's own where there is one. */
bool sandbox_leave_root(const sandbox_policy *policy, bool has_landlock);

/** The first of the policy's files that this process cannot read, or nullptr. */
const char *sandbox_first_unreadable(const sandbox_policy *policy);

/**
 * Prepares to hide `paths` without Landlock, and without changing their modes. Returns nullptr, or
 * why one cannot be hidden.
 */
char *sandbox_prepare_hiding(const text_list *paths);

/** Hides `paths` from this process, which is still root. False, with `errno`, on failure. */
bool sandbox_apply_hiding(const text_list *paths);

/** Denies SANDBOX_CONFINED_GROUP access to `path` until the program exits. False on failure. */
bool sandbox_deny_by_acl(const char *path);

/** Blanks gpulab's command line in /proc, where any user could read a seed in it. */
void sandbox_blank_arguments(void);

#endif
