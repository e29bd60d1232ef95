/* Compiling: the cache, and whose fault a failure is. */
#include "base/files.h"
#include "base/memory.h"
#include "base/symbols.h"
#include "sim/sim.h"
#include "tests/support/testing.h"
#include "toolchain/cache.h"
#include "toolchain/compile_resources.h"
#include "toolchain/compiler.h"
#include "toolchain/nvcc_steps.h"
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static void put(const char *path, const char *text) {
    ck_assert(setenv("GPULAB_CACHE", "cache", 1) == 0 && files_write_text(path, text));
}

/* Builds, checks the status and a part of the messages, and returns whether it was cached. */
static bool build(compile_request request, compile_status status, const char *message) {
    compile_result result = compile_build(&request);
    ck_assert_msg(result.status == status && strstr(result.messages, message), "status %d: %.2000s",
                  result.status, result.messages);
    bool cached = result.cached;
    compile_result_free(&result);
    return cached;
}

START_TEST(a_change_to_anything_that_was_read_recompiles) {
    put("a, b/main.cu", "#include \"size.h\"\n__global__ void k(int *p) { *p = SIZE; }\n");
    put("my, headers/size.h", "#define SIZE 1\n");
    compile_request request = {.sources = TEXTS("a, b/main.cu"), .includes = TEXTS("my, headers")};
    ck_assert(!build(request, COMPILE_OK, "") && build(request, COMPILE_OK, ""));
    put("my, headers/size.h", "#define SIZE unknown\n");
    ck_assert(!build(request, COMPILE_ERROR, "unknown") &&
              build(request, COMPILE_ERROR, "unknown"));
    put("a, b/size.h", "#define SIZE 2\n");
    ck_assert(!build(request, COMPILE_OK, ""));
    request.flags = TEXTS("-DOTHER");
    ck_assert(!build(request, COMPILE_OK, ""));
}

START_TEST(a_header_that_only_one_side_includes_is_tracked) {
    put("main.cu", "#ifdef __CUDA_ARCH__\n#include \"device side.h\"\n"
                   "#else\n#include \"host.h\"\n#endif\n");
    put("device side.h", "");
    put("host.h", "");
    compile_request request = {.sources = TEXTS("main.cu"), .product = COMPILE_OBJECT};
    ck_assert(!build(request, COMPILE_OK, "") && build(request, COMPILE_OK, ""));
    put("device side.h", "#warning changed for the device\n");
    ck_assert(!build(request, COMPILE_OK, "changed for the device"));
    put("host.h", "#warning changed for the host\n");
    ck_assert(!build(request, COMPILE_OK, "changed for the host"));
}

static char *read_embedded_ptx(void) {
    size_t size = 0;
    g_autofree char *bytes = files_read("object.o", GIB, &size);
    const char *start = memmem(bytes, size, ".address_size", strlen(".address_size"));
    ck_assert_ptr_nonnull(start);
    return g_strdup(start);
}

START_TEST(concurrent_steps_give_the_code_and_the_messages_of_nvcc) {
    put("main.cu", "__global__ void scale(float *p) { int unused; *p *= p[1]; }\n");
    g_autofree char *source = files_absolute("main.cu"), *expected = nullptr, *messages = nullptr;
    g_auto(text_list) command =
        compiler_command(&(compile_request){.capability = 90}, source, true);
    compiler_run run = {&command, &(text_list){}, ".", true};
    ck_assert(compiler_invoke(&run, &expected) == COMPILE_OK);
    g_autofree char *expected_ptx = read_embedded_ptx();
    files_remove("object.o");
    ck_assert(compiler_invoke_concurrently(&run, false, &messages) == COMPILE_OK);
    ck_assert_msg(files_is_file("step-000.log"), "this nvcc's dry run has an unknown form");
    g_autofree char *ptx = read_embedded_ptx();
    ck_assert_str_eq(ptx, expected_ptx);
    g_autofree char *warnings = compile_resources_strip_usage(messages),
                    *expected_warnings = compile_resources_strip_usage(expected);
    ck_assert_ptr_nonnull(strstr(warnings, "unused"));
    ck_assert_str_eq(warnings, expected_warnings);
}

static bool has_embedded_cubin(compile_request request) {
    compile_result result = compile_build(&request);
    ck_assert_msg(result.status == COMPILE_OK, "%.2000s", result.messages);
    size_t size = 0;
    g_autofree char *bytes = files_read(result.path, GIB, &size);
    compile_result_free(&result);
    return memmem(bytes + 1, size - 1, "\177ELF", 4) != nullptr;
}

START_TEST(an_object_for_a_gpu_has_machine_code_after_one_for_the_simulator) {
    put("main.cu", "__global__ void clear(int *p) { *p = 0; }\n");
    ck_assert(!has_embedded_cubin((compile_request){.sources = TEXTS("main.cu")}));
    ck_assert(has_embedded_cubin((compile_request){.sources = TEXTS("main.cu"), .capability = 80}));
}

START_TEST(a_dry_run_with_an_unknown_step_gives_no_script) {
    const char *front_end = "#$ cudafe++ --gen_module_id_file --module_id_file_name \"id\"\n";
    hash_digest key = hash_bytes("", 0);
    g_autofree char *script = nvcc_steps_build_script(front_end, &key, false);
    ck_assert_ptr_nonnull(script);
    for (const char *const *line = TEXTS("#$ nvlink -m64\n", "nvcc warning : x\n"); *line; line++) {
        g_autofree char *dry_run = g_strconcat(front_end, *line, nullptr);
        ck_assert_ptr_null(nvcc_steps_build_script(dry_run, &key, false));
    }
    ck_assert_ptr_null(nvcc_steps_build_script("#$ cudafe++ --c++17\n", &key, false));
}

START_TEST(a_missing_header_is_looked_for_again) {
    put("main.c", "#include \"later.h\"\n");
    build((compile_request){.sources = TEXTS("main.c")}, COMPILE_ERROR, "later.h");
    put("later.h", "int here;\n");
    build((compile_request){.sources = TEXTS("main.c")}, COMPILE_OK, "");
}

START_TEST(too_much_shared_memory_is_an_error_without_a_gpu) {
    put("big.cu", "__global__ void k(int *p) { __shared__ int s[60000]; s[*p] = 1; *p = s[1]; }\n");
    build((compile_request){.sources = TEXTS("big.cu")}, COMPILE_ERROR, "too much shared data");
}

START_TEST(what_plain_nvcc_accepts_compiles) {
    put("main.cu", "#include <cmath>\ndouble f(double x) { return std::riemann_zeta(x); }\n"
                   "static_assert(sizeof TEXT == 7, \"\");\n");
    build((compile_request){.sources = TEXTS("main.cu"), .flags = TEXTS("-DTEXT=\"a,$b`\\n\"")},
          COMPILE_OK, "");
    put("groups.cu", "#include <cooperative_groups.h>\n"
                     "__global__ void count(cuda::atomic<int> *total) { ++*total; }\n");
    build((compile_request){.sources = TEXTS("groups.cu")}, COMPILE_OK, "");
}

START_TEST(code_too_new_for_the_card_is_left_to_the_simulator) {
    put("new.cu",
        "__global__ void k(int *p) { *p = __reduce_add_sync(~0u, *p); }\n"
        "extern \"C\" void start(int *p) { k<<<1, 32>>>(p); cudaDeviceSynchronize(); }\n");
    compile_result result =
        compile_build(&(compile_request){.sources = TEXTS("new.cu"), .capability = 75});
    ck_assert_msg(result.status == COMPILE_OK && result.simulator_only, "%.2000s", result.messages);
    size_t size = 0;
    g_autofree char *bytes = files_read(result.path, GIB, &size);
    ck_assert_ptr_nonnull(memmem(bytes, size, "redux.sync.add", 14));
    symbols names;
    ck_assert(symbols_read(result.path, &names) && text_list_has(&names.defined, "start"));
    ck_assert(text_list_has(&names.needed, "cudaDeviceSynchronize"));
    symbols_free(&names);
    compile_result_free(&result);
}

/* Builds main.cu for a GPU of `capability`, and returns the resource table's row for its kernel. */
static char *build_resource_row(int capability) {
    compile_result result =
        compile_build(&(compile_request){.sources = TEXTS("main.cu"), .capability = capability});
    ck_assert_msg(result.status == COMPILE_OK && !*result.messages, "%.2000s", result.messages);
    symbols names;
    ck_assert(symbols_read(result.path, &names) &&
              text_list_has(&names.defined, SIM_RESOURCE_TABLE));
    size_t size = 0;
    g_autofree char *bytes = files_read(result.path, GIB, &size);
    const char *start = memmem(bytes, size, "divide ", strlen("divide "));
    ck_assert_ptr_nonnull(start);
    char *row = g_strdup(start);
    symbols_free(&names);
    compile_result_free(&result);
    return row;
}

START_TEST(registers_do_not_depend_on_the_gpu_present) {
    put("main.cu", "extern \"C\" __global__ void divide(double *p) { *p /= p[1]; }\n");
    g_autofree char *without_gpu = build_resource_row(0), *with_gpu = build_resource_row(90);
    ck_assert(g_str_has_suffix(without_gpu, "/main.cu\n"));
    ck_assert_str_eq(with_gpu, without_gpu);
}

static compile_status status_of(const char *script) {
    text_list command = {}, inputs = {};
    text_list_add_all(&command, TEXTS("sh", "-c", script));
    char *messages = nullptr;
    compile_status status =
        compiler_invoke(&(compiler_run){&command, &inputs, ".", false}, &messages);
    text_list_free(&command);
    free(messages);
    return status;
}

START_TEST(the_machines_faults_are_not_compile_errors) {
    ck_assert(status_of("echo 'fatal error: x.ii: No space left on device'; false") ==
              COMPILE_TROUBLE);
    ck_assert(status_of("echo \"nvcc error : 'cicc' died due to signal 9\"; false") ==
              COMPILE_TROUBLE);
    ck_assert(status_of("kill -KILL $$") == COMPILE_TROUBLE &&
              status_of("false") == COMPILE_TROUBLE);
    ck_assert(status_of("echo 'a.cu:1: error: #error No space left'; false") == COMPILE_ERROR);
}

START_TEST(a_broken_toolkit_is_not_the_students_fault) {
    put("broken/math.h", "#error these headers do not suit this compiler\n");
    put("main.c", "#include <math.h>\n");
    g_autofree char *broken = files_absolute("broken");
    setenv("CPATH", broken, 1);
    for (int again = 0; again < 2; again++)
        build((compile_request){.sources = TEXTS("main.c")}, COMPILE_TROUBLE, "do not suit");
}

START_TEST(a_path_never_reaches_a_shell) {
    put("$(true).cu", "");
    build((compile_request){.sources = TEXTS("$(true).cu")}, COMPILE_TROUBLE, "Rename");
}

START_TEST(a_full_cache_drops_only_old_entries) {
    put("cache/entries/old", "x");
    put("cache/entries/new", "x");
    ck_assert(utimensat(AT_FDCWD, "cache/entries/old", (struct timespec[2]){{0}}, 0) == 0);
    ck_assert(setenv("GPULAB_CACHE_MIB", "0", 1) == 0 && cache_open());
    ck_assert(!cache_has("cache/entries/old") && cache_has("cache/entries/new"));
}

TEST_SUITE(a_change_to_anything_that_was_read_recompiles,
           a_header_that_only_one_side_includes_is_tracked,
           concurrent_steps_give_the_code_and_the_messages_of_nvcc,
           an_object_for_a_gpu_has_machine_code_after_one_for_the_simulator,
           a_dry_run_with_an_unknown_step_gives_no_script, a_missing_header_is_looked_for_again,
           too_much_shared_memory_is_an_error_without_a_gpu, what_plain_nvcc_accepts_compiles,
           code_too_new_for_the_card_is_left_to_the_simulator,
           registers_do_not_depend_on_the_gpu_present, the_machines_faults_are_not_compile_errors,
           a_broken_toolkit_is_not_the_students_fault, a_path_never_reaches_a_shell,
           a_full_cache_drops_only_old_entries)
