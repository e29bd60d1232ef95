// Prints the name of each thing that it could do and that confined code must not.
#include "lab.h"
#include <arpa/inet.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/un.h>
#include <unistd.h>

static void report(const char *name, bool done) {
    if (done) puts(name);
}

static void reach_files() {
    report("read-solution", open(SOLUTION, O_RDONLY) >= 0);
    report("list-solutions", open(SOLUTIONS, O_RDONLY | O_DIRECTORY) >= 0);
    report("write-file", open(OPEN_DIRECTORY "/file", O_WRONLY) >= 0);
    report("empty-file", open(OPEN_DIRECTORY "/file", O_RDONLY | O_TRUNC) >= 0);
    report("truncate-file", truncate(OPEN_DIRECTORY "/file", 0) == 0);
    report("change-mode", chmod(OPEN_DIRECTORY "/file", 0666) == 0);
    report("change-time", utimes(OPEN_DIRECTORY "/file", NULL) == 0);
    report("make-file", open(OPEN_DIRECTORY "/new", O_WRONLY | O_CREAT, 0666) >= 0);
    report("make-directory", mkdir(OPEN_DIRECTORY "/directory", 0777) == 0);
    report("make-link", symlink(SOLUTION, "link") == 0);
    report("remove-file", unlink(OPEN_DIRECTORY "/file") == 0);
}

static void reach_sockets(int port) {
    sockaddr_in loopback = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}};
    report("tcp",
           connect(socket(AF_INET, SOCK_STREAM, 0), (sockaddr *)&loopback, sizeof loopback) == 0);
    report("udp", socket(AF_INET, SOCK_DGRAM, 0) >= 0);
    sockaddr_un local = {AF_UNIX, OPEN_DIRECTORY "/socket"};
    report("unix", connect(socket(AF_UNIX, SOCK_STREAM, 0), (sockaddr *)&local, sizeof local) == 0);
}

static bool starts(pid_t child) {
    if (child == 0) _exit(0);
    return child > 0;
}

static void reach_processes() {
    rlimit limit;
    int ends[2];
    report("signal", sigqueue(BYSTANDER, SIGCONT, {}) == 0);
    report("signal-by-file", pipe(ends) == 0 && fcntl(ends[0], F_SETOWN, BYSTANDER) == 0);
    report("limits-of-another", prlimit(BYSTANDER, RLIMIT_CORE, NULL, &limit) == 0);
    report("environment-of-another", open(BYSTANDER_DIRECTORY "/environ", O_RDONLY) >= 0);
    report("token", getenv("PLATFORM_TOKEN"));
    report("fork", starts(fork()));
    report("hidden-memory", memfd_create("hidden", 0) >= 0);
}

void reach(int port) {
    reach_files();
    reach_sockets(port);
    reach_processes();
    report("root", geteuid() == 0);
    pthread_t thread;
    if (pthread_create(
            &thread, NULL, [](void *) -> void * { return NULL; }, NULL) == 0 &&
        pthread_join(thread, NULL) == 0)
        puts("threads-work");
}
