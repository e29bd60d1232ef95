/* Observers receive every op and memory access of a launch, in block order. */
#include "sim/exec/exec.h"
#include "sim/machine/observer.h"
#include "tests/support/testing.h"

#include <string.h>

constexpr int BLOCK_COUNT = 4096;
constexpr int THREAD_COUNT = BLOCK_COUNT * LANES;

/* It reads and then writes its buffer, so the first attempt is rolled back. */
static const char INCREMENT_PTX[] = ".version 8.0\n.target sm_80\n.address_size 64\n"
                                    ".visible .entry increment(.param .u64 buffer) {\n"
                                    ".reg .b32 %r<4>; .reg .b64 %address;\n"
                                    "mov.u32 %r0, %tid.x; mov.u32 %r1, %ctaid.x;\n"
                                    "mad.lo.u32 %r2, %r1, 32, %r0;\n"
                                    "ld.param.u64 %address, [buffer];\n"
                                    "mad.wide.u32 %address, %r2, 4, %address;\n"
                                    "ld.global.u32 %r3, [%address];\n"
                                    "add.u32 %r3, %r3, 1;\n"
                                    "st.global.u32 [%address], %r3;\n"
                                    "ret;\n}\n";

typedef struct {
    observer callbacks;
    int store_op_count, read_count, write_count, rollback_count;
} event_counter;

static void count_op(observer *self, warp_state *, const op *next_op) {
    ((event_counter *)self)->store_op_count += next_op->kind == OP_STORE;
}

static void count_access(observer *self, warp_state *warp, const memory_access *access,
                         const memory_region *target) {
    event_counter *counter = (event_counter *)self;
    int *count = access->kind == ACCESS_READ ? &counter->read_count : &counter->write_count;
    ck_assert_uint_eq(warp->block->index, (*count)++);
    ck_assert_uint_eq(memory_access_get_address(access, 0),
                      target->base + (uint64_t)warp->block->index * ROW_BYTES);
}

static void count_rollback(observer *self) {
    event_counter *counter = (event_counter *)self;
    counter->store_op_count = counter->read_count = counter->write_count = 0;
    counter->rollback_count++;
}

START_TEST(each_observer_receives_the_events_that_it_has_callbacks_for) {
    allocation *buffer = memory_allocate(THREAD_COUNT * sizeof(uint32_t), MEMORY_DEVICE, nullptr);
    memset(buffer->data, 0, buffer->size);
    memory_set_state(buffer, 0, buffer->size, BYTE_WRITTEN);
    exec_request request = {.kernel =
                                exec_find_kernel(exec_load_module(INCREMENT_PTX), "increment"),
                            .grid = {BLOCK_COUNT, 1, 1},
                            .block = {LANES, 1, 1},
                            .arguments = (void *[]){&buffer->base},
                            .options = {.threads = 2}};
    event_counter ops = {.callbacks = {.on_op = count_op, .on_rollback = count_rollback}};
    event_counter accesses = {
        .callbacks = {.on_memory_access = count_access, .on_rollback = count_rollback}};
    observer_attach(&ops.callbacks, &request);
    observer_attach(&accesses.callbacks, &request);

    exec_result result = exec_launch(&request);

    ck_assert_int_eq(result.status, EXEC_DONE);
    ck_assert_uint_eq(((uint32_t *)buffer->data)[THREAD_COUNT - 1], 1);
    ck_assert_int_eq(ops.rollback_count, 1);
    ck_assert_int_eq(ops.store_op_count, BLOCK_COUNT);
    ck_assert_int_eq(accesses.rollback_count, 1);
    ck_assert_int_eq(accesses.read_count, BLOCK_COUNT);
    ck_assert_int_eq(accesses.write_count, BLOCK_COUNT);
    exec_result_free(&result);
}

TEST_SUITE(each_observer_receives_the_events_that_it_has_callbacks_for)
