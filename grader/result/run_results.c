// Queries on the results of running a task's tests.
#include "result/run_results.h"

const group_run *group_run_find(const group_run_list *runs, const char *name) {
    for (size_t i = 0; i < runs->count; i++)
        if (text_equal(runs->items[i]->name, name)) return runs->items[i];
    return nullptr;
}

bool group_run_has_passed(const group_run *run) {
    return run && run->status == TASK_PASSED;
}

void run_results_set_problem(run_results *results, task_failure *problem) {
    task_failure_free(results->problem);
    results->problem = problem;
}
