/* Ends or serializes the current attempt at a launch. state.h describes attempts. */
#include "sim/machine/state.h"

[[noreturn]] void worker_retry_launch(worker_state *worker) {
    worker->launch->is_aborted = true;
    longjmp(worker->abort_target, 1);
}

void worker_require_serial(worker_state *worker) {
    launch_state *launch = worker->launch;
    __atomic_store_n(&launch->kernel->needs_serial_run, true, __ATOMIC_RELAXED);
    if (launch->is_parallel) worker_retry_launch(worker);
    launch->is_serial = true;
}

[[noreturn]] void worker_stop_launch(worker_state *worker, exec_status status) {
    worker_require_serial(worker);
    worker->launch->result.status = status;
    longjmp(worker->abort_target, 1);
}

[[noreturn]] void worker_refuse_launch(worker_state *worker, void (*report)(const char *),
                                       const char *reason) {
    worker_require_serial(worker);
    report(reason);
    worker_stop_launch(worker, EXEC_REFUSED);
}
