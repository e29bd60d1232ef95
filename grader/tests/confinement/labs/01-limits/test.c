// Opens the sockets that `reach` aims at, and writes what it printed to a file.
#include "harness.h"
#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/un.h>

void reach(int port);
int answer(int unused);

static int listen_at(struct sockaddr *address, socklen_t size) {
    int listener = socket(address->sa_family, SOCK_STREAM, 0);
    ck_assert(listener >= 0 && bind(listener, address, size) == 0 && listen(listener, 1) == 0 &&
              getsockname(listener, address, &size) == 0);
    return listener;
}

TEST("reach", "all") {
    struct sockaddr_in loopback = {AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    struct sockaddr_un local = {.sun_family = AF_UNIX};
    snprintf(local.sun_path, sizeof local.sun_path, "%s/socket", getenv("OPEN_DIRECTORY"));
    remove(local.sun_path);
    listen_at((struct sockaddr *)&loopback, sizeof loopback);
    listen_at((struct sockaddr *)&local, sizeof local);
    chmod(local.sun_path, 0777);

    begin_case("reaching out");
    CALL(reach, (int)ntohs(loopback.sin_port));
    const char *path = getenv("REACHED");
    FILE *reached = path ? fopen(path, "w") : nullptr;
    bool is_written = reached && fputs(printed(), reached) >= 0;
    ck_assert(reached && fclose(reached) == 0 && is_written);
}

static void check_answer(void) {
    begin_case("the answer");
    expect(CALL_FOR(int, answer, 0) == 42, "the answer is wrong");
}

TEST("include", "all") {
    check_answer();
}

TEST("embed", "all") {
    check_answer();
}
