// Repeats a timed case until its time is known, and then times its baseline.
#include "harness/timing.h"

#include "base/clock.h"
#include "harness/buffer.h"
#include "harness/confirm.h"
#include "harness/random.h"
#include "harness/reference_process.h"
#include "harness/session.h"
#include "harness/state.h"
#include "result/timing_summary.h"
#include "toolchain/toolchain.h"

constexpr int MIN_ROUNDS = 5;
constexpr int MAX_ROUNDS = 15;
constexpr int MIN_SLOW_ROUNDS = 3;
constexpr int MIN_SAMPLES = 16;

static const double STEADY_SPREAD = 0.02;
static const double SLOW_SECONDS = 0.1;
static const double SAMPLING_SECONDS = 0.04;

static struct {
    timed_work work;
    timing_round_list rounds;
    bool warm;
    double cpu_seconds;  // The minimum of any round.
    double copy_seconds; // Likewise.
} timing;

// What a replay of the current round starts from.
static struct {
    unsigned case_number;
    random_state random;
} round_start;

static struct {
    double start;
    double seconds; // In this case so far.
} reference;

static struct {
    int count, visited, index, stride;
    double start;
    double seconds_before;
} sample;

// The reference's process for an estimate may share a processor with the simulator.
double timing_read_clock(void) {
    return state.request->sample_path ? clock_read_cpu_seconds() : clock_seconds();
}

bool harness_reference_begin(void) {
    if (!reference_process_should_run()) return false;
    reference.start = timing_read_clock();
    return true;
}

void harness_reference_end(void) {
    reference.seconds += timing_read_clock() - reference.start;
}

void timing_discount(double seconds) {
    reference.start += seconds;
}

static int compute_gcd(int one, int other) {
    while (other) {
        int rest = one % other;
        one = other;
        other = rest;
    }
    return one;
}

// Steps of the golden ratio from a secret start spread the sample evenly, and never repeat.
int harness_sample_first(int count) {
    sample.count = count;
    sample.visited = sample.index = 0;
    sample.stride = 1;
    if (count <= 0 || !reference_process_should_run()) return -1;
    if (!state.timed) return 0;
    state.sampled = true;
    sample.start = timing_read_clock();
    sample.seconds_before = reference.seconds;
    sample.stride = (int)(count * 0.618) + 1;
    while (compute_gcd(sample.stride, count) != 1) sample.stride++;
    sample.index = (int)(random_next() % (uint64_t)count);
    return state.replaying ? confirm_get_first_index(count) : sample.index;
}

int harness_sample_next(void) {
    if (state.replaying) return confirm_get_next_index();
    sample.visited++;
    bool enough = state.timed && (sample.visited >= MIN_SAMPLES || state.request->sample_path) &&
                  timing_read_clock() - sample.start > SAMPLING_SECONDS;
    if (sample.visited < sample.count && !enough) {
        sample.index = (int)(((int64_t)sample.index + sample.stride) % sample.count);
        return sample.index;
    }
    double spent = reference.seconds - sample.seconds_before;
    reference.seconds = sample.seconds_before + spent * sample.count / sample.visited;
    return -1;
}

void harness_timed_begin(timed_work work) {
    if (!text_equal(state.group, LAB_SPEED_GROUP))
        state_abort("lab", "TIMED belongs in the group \"%s\"", LAB_SPEED_GROUP);
    timing.work = work;
    timing_round_list_clear(&timing.rounds);
    timing.warm = false;
    timing.cpu_seconds = timing.copy_seconds = INFINITY;
    reference.seconds = 0;
    state.timed = true;
    confirm_clear_suspects();
}

// The first call loads the kernels and fills the driver's pools, so it is checked but not counted.
void timing_add_round(const runner_reply *reply) {
    if (state.replaying) return;
    timing.copy_seconds = fmin(timing.copy_seconds, reply->copy_seconds);
    if (timing.warm && reply->rounds.count)
        timing_round_list_append(&timing.rounds, timing_round_copy(reply->rounds.items[0]));
    timing.warm = true;
}

static bool has_enough_rounds(void) {
    size_t count = timing.rounds.count;
    if (count >= MAX_ROUNDS) return true;
    if (count < MIN_SLOW_ROUNDS) return false;
    timing_summary summary = timing_summary_compute(&timing.rounds);
    if (summary.median > SLOW_SECONDS) return true;
    return count >= MIN_ROUNDS && summary.spread <= STEADY_SPREAD && !summary.contended;
}

static timing_round_list time_baseline(void) {
    const timed_work *work = &timing.work;
    baseline_request request = {state.request->task->speed.yardstick,
                                nullptr,
                                work->bytes,
                                work->flops,
                                work->m,
                                work->n,
                                work->k,
                                work->bytes_in,
                                work->bytes_out,
                                work->launches};
    if (g_str_has_suffix(request.kind, "gemm")) {
        request.cublas_path = state_keep(toolchain_library("cublas"));
        if (!request.cublas_path)
            state_abort("machine", "cuBLAS, this task's baseline, is not installed");
    }
    return session_time_baseline(&request);
}

static timing_data *record_timing(void) {
    const timed_work *work = &timing.work;
    timing_data_free(state.outcome->timing);
    timing_data *result = state.outcome->timing = timing_data_new((timing_data){
        .case_name = g_strdup(state.case_name),
        .rounds = timing.rounds,
        .cpu_seconds = timing.cpu_seconds,
        .is_cpu_sampled = state.sampled,
        .copy_seconds = timing.copy_seconds,
        .bytes = work->bytes + work->bytes_in + work->bytes_out,
        .flops = work->flops > 0 ? work->flops : 2 * work->m * work->n * work->k,
    });
    timing.rounds = (timing_round_list){};
    for (size_t i = 0; buffer_get(i); i++)
        result->buffer_bytes += (double)(buffer_get(i)->row_bytes * buffer_get(i)->rows);
    return result;
}

double timing_get_reference_seconds(void) {
    return reference.seconds;
}

void timing_record_work(double cpu_seconds) {
    timing.cpu_seconds = cpu_seconds;
    timing.copy_seconds = 0;
    record_timing();
}

bool harness_timed_next(void) {
    if (state.case_name && !timing.warm)
        state_abort("lab", "the lab's timed case never calls the task");
    if (timing.warm && !state.replaying) {
        if (reference.seconds <= 0) state_abort("lab", "the lab's timed case has no REFERENCE");
        timing.cpu_seconds = fmin(timing.cpu_seconds, reference.seconds);
    }
    reference.seconds = 0;
    state.replaying = !state.replaying && confirm_has_suspects();
    if (state.replaying) {
        state.case_number = round_start.case_number;
        random_set_state(&round_start.random);
        return true;
    }
    confirm_clear_suspects();
    round_start.case_number = state.case_number;
    round_start.random = random_get_state();
    if (!has_enough_rounds()) return true;
    timing_data *result = record_timing();
    result->baseline_rounds = time_baseline();
    return false;
}
