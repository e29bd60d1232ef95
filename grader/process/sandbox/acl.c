/*
 * Adds the ACL entry "group:SANDBOX_CONFINED_GROUP:---" to a path, and removes it at exit. The
 * entry changes no mode bits and affects no real user, so it is harmless if gpulab is killed first.
 *
 * Each gpulab that needs the entry holds a shared lock on the path, and the last one removes it.
 */
#include "base/memory.h"
#include "process/sandbox/internal.h"
#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/posix_acl.h>
#include <linux/posix_acl_xattr.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#define ACL_ATTRIBUTE "system.posix_acl_access"
constexpr size_t MAX_ACL_ENTRIES = 512;
constexpr size_t BASE_ENTRY_COUNT = 4; /* The owner, the owning group, the mask and others. */

typedef struct posix_acl_xattr_entry acl_entry;

typedef struct {
    struct posix_acl_xattr_header header;
    acl_entry entries[MAX_ACL_ENTRIES + 1];
    size_t count; /* Not part of the attribute. */
} access_list;

static int *locked_descriptors;
static size_t locked_count;
static pid_t owner_process;

static acl_entry make_entry(uint16_t tag, mode_t permissions, uint32_t id) {
    return (acl_entry){htole16(tag), htole16(permissions & S_IRWXO), htole32(id)};
}

/* A file without the attribute has the ACL that its mode implies. */
static bool read_acl(int descriptor, mode_t mode, access_list *acl) {
    ssize_t size = fgetxattr(descriptor, ACL_ATTRIBUTE, acl,
                             sizeof acl->header + MAX_ACL_ENTRIES * sizeof(acl_entry));
    if (size > 0) {
        acl->count = ((size_t)size - sizeof acl->header) / sizeof(acl_entry);
        return true;
    }
    bool is_absent = size == 0 || errno == ENODATA;
    *acl = (access_list){{htole32(POSIX_ACL_XATTR_VERSION)},
                         {make_entry(ACL_USER_OBJ, mode >> 6, UINT32_MAX),
                          make_entry(ACL_GROUP_OBJ, mode >> 3, UINT32_MAX),
                          make_entry(ACL_MASK, mode >> 3, UINT32_MAX),
                          make_entry(ACL_OTHER, mode, UINT32_MAX)},
                         BASE_ENTRY_COUNT};
    return is_absent;
}

static bool write_acl(int descriptor, const access_list *acl) {
    return fsetxattr(descriptor, ACL_ATTRIBUTE, acl,
                     sizeof acl->header + acl->count * sizeof(acl_entry), 0) == 0;
}

/* Entries are sorted by tag and id. Sets `index` to where the entry is, or where it belongs. */
static bool find_deny_entry(const access_list *acl, size_t *index) {
    for (*index = 0; *index < acl->count; ++*index) {
        uint16_t tag = le16toh(acl->entries[*index].e_tag);
        uint32_t id = le32toh(acl->entries[*index].e_id);
        if (tag > ACL_GROUP || (tag == ACL_GROUP && id >= SANDBOX_CONFINED_GROUP))
            return tag == ACL_GROUP && id == SANDBOX_CONFINED_GROUP;
    }
    return false;
}

static void remove_deny_entry(int descriptor) {
    access_list acl;
    size_t index = 0;
    if (!read_acl(descriptor, 0, &acl) || !find_deny_entry(&acl, &index)) return;
    acl.count--;
    memmove(&acl.entries[index], &acl.entries[index + 1], (acl.count - index) * sizeof(acl_entry));
    /* With only the base entries, and a mask equal to the group's, the mode says it all. */
    if (acl.count == BASE_ENTRY_COUNT && acl.entries[1].e_perm == acl.entries[2].e_perm)
        fremovexattr(descriptor, ACL_ATTRIBUTE);
    else
        write_acl(descriptor, &acl);
}

static void remove_deny_entries(void) {
    for (size_t i = 0; i < locked_count && getpid() == owner_process; i++)
        if (flock(locked_descriptors[i], LOCK_EX | LOCK_NB) == 0)
            remove_deny_entry(locked_descriptors[i]);
}

static bool add_deny_entry(int descriptor) {
    struct stat status;
    access_list acl;
    /* Linux ignores the ACL of a file whose mode has no group bits. */
    if (fstat(descriptor, &status) != 0 || !(status.st_mode & S_IRWXG) ||
        !read_acl(descriptor, status.st_mode, &acl))
        return false;
    size_t index = 0;
    if (!find_deny_entry(&acl, &index))
        memmove(&acl.entries[index + 1], &acl.entries[index],
                (acl.count++ - index) * sizeof(acl_entry));
    acl.entries[index] = make_entry(ACL_GROUP, 0, SANDBOX_CONFINED_GROUP);
    return write_acl(descriptor, &acl);
}

bool sandbox_deny_by_acl(const char *path) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) return false;
    if (flock(descriptor, LOCK_SH) != 0 || !add_deny_entry(descriptor)) {
        close(descriptor);
        return false;
    }
    if (!locked_count) {
        owner_process = getpid();
        atexit(remove_deny_entries);
    }
    locked_descriptors = memory_resize(locked_descriptors, locked_count + 1, sizeof descriptor);
    locked_descriptors[locked_count++] = descriptor;
    return true;
}
