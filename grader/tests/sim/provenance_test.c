/* The provenance observer names an element's writer, and the elements that reached it as data. */
#include "sim/exec/exec.h"
#include "sim/observers/provenance/provenance.h"
#include "tests/support/testing.h"

#include <glib.h>
#include <string.h>

constexpr int ELEMENT_COUNT = 64;

/* A kernel starts with its thread's index in %i, and the addresses of in[i] and out[i]. */
static const char PTX_FORMAT[] =
    ".version 8.0\n.target sm_80\n.address_size 64\n"
    ".func (.param .b32 result) get_second(.param .b32 first, .param .b32 second) {\n"
    ".reg .b32 %%v; ld.param.b32 %%v, [second]; st.param.b32 [result], %%v; ret;\n}\n"
    ".visible .entry kernel(.param .u64 in, .param .u64 out) {\n"
    ".reg .b32 %%i, %%t, %%a, %%b, %%s; .reg .b64 %%in, %%out, %%base, %%w; .reg .pred %%p;\n"
    ".shared .align 16 .b8 tile[128]; .local .align 4 .b8 slots[8];\n"
    "mov.u32 %%t, %%tid.x; mov.u32 %%i, %%ctaid.x; mad.lo.u32 %%i, %%i, 32, %%t;\n"
    "ld.param.u64 %%in, [in]; mad.wide.u32 %%in, %%i, 4, %%in;\n"
    "ld.param.u64 %%base, [out]; mad.wide.u32 %%out, %%i, 4, %%base;\n%s\nret;\n}\n";
#define LOAD "ld.global.u32 %a, [%in];"
#define LOAD_PAIR LOAD "ld.global.u32 %b, [%in+4];"
#define STORE "st.global.u32 [%out], %a;"

static allocation *create_buffer(const char *name) {
    allocation *buffer = memory_allocate((ELEMENT_COUNT + 1) * sizeof(int), MEMORY_DEVICE, nullptr);
    for (int i = 0; i <= ELEMENT_COUNT; i++) ((int *)buffer->data)[i] = i;
    memory_set_state(buffer, 0, buffer->size, BYTE_WRITTEN);
    buffer->name = sim_format("%s", name);
    return buffer;
}

static void launch_kernel(const char *body, allocation *in, allocation *out) {
    g_autofree char *ptx = g_strdup_printf(PTX_FORMAT, body);
    exec_request request = {.kernel = exec_find_kernel(exec_load_module(ptx), "kernel"),
                            .grid = {ELEMENT_COUNT / LANES, 1, 1},
                            .block = {LANES, 1, 1},
                            .arguments = (void *[]){&in->base, &out->base}};
    provenance_attach(&request);
    exec_result result = exec_launch(&request);
    ck_assert_int_eq(result.status, EXEC_DONE);
    exec_result_free(&result);
}

static void append_elements(GString *text, const provenance_elements *elements) {
    LIST_EACH(element, *elements)
    g_string_append_printf(text, " %s[%d]", element->name, (int)(element->offset / sizeof(int)));
}

/* `expected` is "LAUNCH.BLOCK.THREAD" or "none", then the elements and the flags. */
static void assert_origin(uint64_t base, int index, const char *expected) {
    provenance_origin origin =
        provenance_find_in_memory(nullptr, 0, base + index * sizeof(int), sizeof(int));
    const provenance_writer *writer = &origin.writer;
    g_autoptr(GString) text = g_string_new("none");
    if (writer->kernel)
        g_string_printf(text, "%u.%u.%u", writer->launch_index, writer->block[0],
                        writer->thread[0]);
    append_elements(text, &origin.shared);
    append_elements(text, &origin.inputs);
    if (origin.is_incomplete) g_string_append(text, " incomplete");
    if (origin.is_approximate) g_string_append(text, " approximate");
    if (origin.has_indirect_flow) g_string_append(text, " indirect");
    provenance_free_origin(&origin);
    ck_assert_str_eq(text->str, expected);
}

START_TEST(data_flows_through_each_kind_of_op) {
    static const struct {
        const char *body, *expected;
    } CASES[] = {
        {"", "none out[34]"},
        {"mov.u32 %a, %i;" STORE, "0.1.2"},
        {LOAD_PAIR "add.u32 %a, %a, %b;" STORE, "0.1.2 in[34] in[35]"},
        {LOAD_PAIR "setp.lt.u32 %p, %t, 2; selp.u32 %a, %a, %b, %p;" STORE, "0.1.2 in[35]"},
        {LOAD "setp.lt.u32 %p, %a, 2; selp.u32 %a, 1, 0, %p;" STORE, "0.1.2 in[34]"},
        {LOAD "setp.lt.u32 %p, %a, 2; mov.u32 %a, 0; @%p bra end;" STORE "end:", "0.1.2 indirect"},
        {LOAD "cvt.u64.u32 %w, %a; shl.b64 %w, %w, 8; cvt.u32.u64 %a, %w;" STORE, "0.1.2 in[34]"},
        {LOAD "shfl.sync.down.b32 %a, %a, 3, 31, -1;" STORE, "0.1.2 in[37]"},
        {LOAD "setp.gt.u32 %p, %t, 2; @%p bra end; redux.sync.add.u32 %a, %a, 7;" STORE "end:",
         "0.1.2 in[32] in[33] in[34]"},
        {LOAD "mov.u32 %s, tile; mad.lo.u32 %b, %t, 4, %s; st.shared.u32 [%b], %a; bar.sync 0;"
              "ld.shared.u32 %a, [tile+20];" STORE,
         "0.1.2 tile[5] in[37]"},
        {"mov.u32 %s, tile; mad.lo.u32 %b, %t, 4, %s; cp.async.ca.shared.global [%b], [%in], 4;"
         "cp.async.wait_all; bar.sync 0; ld.shared.u32 %a, [tile+20];" STORE,
         "0.1.2 tile[5] in[37]"},
        {LOAD_PAIR
         "st.local.u32 [slots], %a; st.local.u32 [slots+4], %b; ld.local.u32 %a, [slots+4];" STORE,
         "0.1.2 in[35]"},
        {LOAD_PAIR "{ .param .b32 x; .param .b32 y; .param .b32 z; st.param.b32 [x], %a; "
                   "st.param.b32 [y], %b;"
                   "call (z), get_second, (x, y); ld.param.b32 %a, [z]; }" STORE,
         "0.1.2 in[35]"},
        {LOAD "setp.ne.u32 %p, %t, 7; @%p bra end; atom.global.add.u32 %a, [%base+136], %a; end:",
         "0.0.7 in[7] in[39] out[34]"}, /* Block 1 starts first. */
    };
    allocation *in = create_buffer("in");
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        allocation *out = create_buffer("out");
        provenance_start();
        launch_kernel(CASES[i].body, in, out);
        assert_origin(out->base, 34, CASES[i].expected);
    }
}

/* The second launch reads and then writes one buffer, so its first attempt is rolled back. */
START_TEST(data_flows_across_launches_and_rollbacks) {
    allocation *in = create_buffer("in"), *out = create_buffer("out");
    provenance_start();
    launch_kernel("ld.global.u32 %a, [%in+4];" STORE, in, out);
    launch_kernel(LOAD "ld.global.u32 %b, [%out]; add.u32 %a, %a, %b;" STORE, in, out);
    assert_origin(out->base, 0, "1.0.0 in[0] in[1]");
    assert_origin(out->base, 63, "1.1.31 in[63] in[64]");
}

START_TEST(copies_keep_the_origin_and_host_writes_end_it) {
    allocation *in = create_buffer("in"), *out = create_buffer("out");
    int host_in[ELEMENT_COUNT], host_out[ELEMENT_COUNT];
    memcpy(host_in, in->data, sizeof host_in);
    provenance_start();
    provenance_add_host_input((uintptr_t)host_in, sizeof host_in, "host");
    provenance_record_copy(in->base, (uintptr_t)host_in, sizeof host_in);
    launch_kernel(LOAD STORE, in, out);
    memcpy(host_out, out->data, sizeof host_out);
    provenance_record_copy((uintptr_t)host_out, out->base, sizeof host_out);
    assert_origin((uintptr_t)host_out, 5, "0.0.5 host[5]");
    ((int *)out->data)[5] = -1;
    assert_origin(out->base, 5, "none out[5]");
    provenance_record_memset(out->base, out->size);
    assert_origin(out->base, 6, "none");
}

START_TEST(a_query_beyond_the_retained_history_is_incomplete) {
    allocation *in = create_buffer("in"), *out = create_buffer("out");
    provenance_start();
    launch_kernel(
        LOAD_PAIR
        "mov.u32 %s, 0; again: xor.b32 %a, %a, %b; add.u32 %s, %s, 1;"
        "setp.lt.u32 %p, %s, 270000; setp.lt.and.u32 %p, %i, 32, %p; @%p bra again;" STORE,
        in, out);
    assert_origin(out->base, 0, "0.0.0 in[1] incomplete");
    assert_origin(out->base, 32, "0.1.0 in[32] in[33]");
}

TEST_SUITE(data_flows_through_each_kind_of_op, data_flows_across_launches_and_rollbacks,
           copies_keep_the_origin_and_host_writes_end_it,
           a_query_beyond_the_retained_history_is_incomplete)
