#include "toolchain/assembler.h"

#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/memory.h"
#include "base/scratch.h"
#include "sim/model.h"
#include "toolchain/cache.h"
#include "toolchain/compiler.h"
#include "toolchain/toolchain.h"

#define INPUT_FILE "module.ptx"
#define OUTPUT_FILE "module.cubin"

static char *find_ptxas(void) {
    g_autofree char *directory = files_parent(toolchain_find()->real_nvcc);
    g_autofree char *beside_nvcc = g_build_filename(directory, "ptxas", nullptr);
    return files_is_file(beside_nvcc) ? g_steal_pointer(&beside_nvcc)
                                      : g_find_program_in_path("ptxas");
}

/* Returns the number in the last `maxrregcount` option, however it is spelled, or 0. */
static unsigned long find_register_limit(const char *const *flags) {
    static const char OPTION[] = "maxrregcount";
    g_autofree char *text = flags ? g_strjoinv(" ", (char **)flags) : nullptr;
    const char *option = text ? g_strrstr(text, OPTION) : nullptr;
    if (!option) return 0;
    option += strlen(OPTION);
    return strtoul(option + strspn(option, "=, "), nullptr, 10);
}

static text_list build_command(const assembler_request *request, const char *ptxas) {
    text_list command = {};
    g_autofree char *entries = g_strjoinv(",", (char **)request->entries);
    text_list_add_all(&command, TEXTS(ptxas, "-v", "-lineinfo", INPUT_FILE, "-o", OUTPUT_FILE));
    text_list_adopt(&command, g_strdup_printf("-arch=sm_%d", request->capability));
    text_list_adopt(&command, g_strdup_printf("--entry=%s", entries));
    unsigned long register_limit = find_register_limit(request->nvcc_flags);
    if (register_limit)
        text_list_adopt(&command, g_strdup_printf("-maxrregcount=%lu", register_limit));
    return command;
}

/* ptxas refuses PTX whose target is newer than the GPU, even if it uses nothing new. */
static char *lower_target(const assembler_request *request) {
    g_autofree char *simulated = g_strdup_printf(".target sm_%d", DEVICE_ARCHITECTURE);
    g_autofree char *lowered =
        g_strdup_printf(".target sm_%d", MIN(request->capability, DEVICE_ARCHITECTURE));
    g_autofree char *for_hopper =
        g_strdup_printf(".target sm_%d", MIN(request->capability, HOPPER_ARCHITECTURE));
    g_autofree char *ptx = text_replace(request->ptx, simulated, lowered);
    return text_replace(ptx, ".target sm_90a", for_hopper);
}

static bool assemble_into_cache(const assembler_request *request, const text_list *command,
                                const char *cubin_path, const char *messages_path, GError **error) {
    g_autofree char *scratch = scratch_directory();
    if (!scratch) return error_set_from_errno(error, "create", "a temporary directory");
    g_autofree char *input = g_build_filename(scratch, INPUT_FILE, nullptr),
                    *ptx = lower_target(request);
    g_autofree char *messages = nullptr;
    if (!files_write_text(input, ptx)) return error_set_from_errno(error, "write", input);
    compile_status status =
        compiler_invoke(&(compiler_run){command, &(text_list){}, scratch, false}, &messages);
    if (status == COMPILE_OK) status = compiler_keep(scratch, OUTPUT_FILE, cubin_path, &messages);
    files_remove(scratch);
    if (status == COMPILE_OK)
        return files_write_text(messages_path, messages) ||
               error_set_from_errno(error, "write", messages_path);
    const char *cause = strstr(messages, ": ");
    cause = status == COMPILE_ERROR && cause ? cause + 2 : messages;
    return error_set(error, STATUS_MACHINE, "ptxas cannot compile it for sm_%d: %.*s",
                     request->capability, (int)strcspn(cause, "\n"), cause);
}

GBytes *assembler_run(const assembler_request *request, char **messages, GError **error) {
    g_autofree char *ptxas = find_ptxas();
    if (!ptxas) {
        error_set(error, STATUS_MACHINE, "ptxas is neither beside nvcc nor on PATH");
        return nullptr;
    }
    g_auto(text_list) command = build_command(request, ptxas);
    GChecksum *state = hash_begin();
    hash_add_text(state, toolchain_find()->fingerprint);
    for (size_t i = 0; i < command.count; i++) hash_add_text(state, command.items[i]);
    hash_add_text(state, request->ptx);
    hash_digest key = hash_end(state);
    g_autofree char *cubin_path = cache_path(&key, ".cubin"),
                    *messages_path = cache_path(&key, ".txt");
    bool is_cached = (cache_has(cubin_path) && cache_has(messages_path)) ||
                     assemble_into_cache(request, &command, cubin_path, messages_path, error);
    if (!is_cached) return nullptr;
    size_t length = 0;
    g_autofree char *cubin = files_read(cubin_path, GIB, &length);
    *messages = cubin ? files_read(messages_path, 16 * MIB, nullptr) : nullptr;
    if (*messages) return g_bytes_new_take(g_steal_pointer(&cubin), length);
    error_set_from_errno(error, "read", cubin_path);
    return nullptr;
}
