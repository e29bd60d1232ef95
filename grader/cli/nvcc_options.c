// Translates nvcc's command-line options to a compile_request.
#include "cli/nvcc_options.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/memory.h"

// Each of these is read by name below.
static const cli_option TRANSLATED_OPTIONS[] = {
    {"-D|--define-macro", "NAME[=VALUE]", "define a macro"},
    {"-U|--undefine-macro", "NAME", "undefine a macro"},
    {"-I|--include-path", "DIRECTORY", "search this directory for headers"},
    {"-l|--library", "LIBRARY", "link a library, such as m or cublas"},
    {"-L|--library-path", "DIRECTORY", "search this directory for libraries"},
    {"-O|--optimize", "LEVEL", "optimise host code; device code always is, unless -G is given"},
    {"-std|--std", "c++NN", "the C++ standard; a C standard, such as gnu2x, applies to .c files"},
    {"-arch|--gpu-architecture", "sm_NN",
     "sm_90 and sm_90a simulate Hopper; otherwise the simulator is an sm_80 device"},
    {"--nvcc", "FLAG", "pass any other flag to nvcc, as in --nvcc=--no-exceptions"},
    {"-gencode|--generate-code", "SPECIFICATION", nullptr},
    {"-include|--pre-include", "FILE", nullptr},
    {"-isystem|--system-include", "DIRECTORY", nullptr},
    {"-dc|--device-c", nullptr, nullptr},
    {"-x|--x", "LANGUAGE", nullptr},
    {"-Xcompiler|--compiler-options", "OPTIONS", nullptr},
    {"-Xlinker|--linker-options", "OPTIONS", nullptr},
    {},
};

// nvcc receives each of these under its first name.
static const cli_option FORWARDED_OPTIONS[] = {
    {"-G|--device-debug", nullptr, "do not optimise device code"},
    {"-g|--debug", nullptr, nullptr},
    {"-w|--disable-warnings", nullptr, nullptr},
    {"-use_fast_math|--use_fast_math", nullptr, nullptr},
    {"-ftz|--ftz", "BOOLEAN", nullptr},
    {"-fmad|--fmad", "BOOLEAN", nullptr},
    {"-prec-div|--prec-div", "BOOLEAN", nullptr},
    {"-prec-sqrt|--prec-sqrt", "BOOLEAN", nullptr},
    {"-rdc|--relocatable-device-code", "BOOLEAN", nullptr},
    {"-maxrregcount|--maxrregcount", "COUNT", nullptr},
    {"-Xptxas|--ptxas-options", "OPTIONS", nullptr},
    {"-Xcudafe", "OPTIONS", nullptr},
    {"-res-usage|--resource-usage", nullptr, nullptr},
    {"-default-stream|--default-stream", "MODE", nullptr},
    {"-restrict|--restrict", nullptr, nullptr},
    {"-extended-lambda|--extended-lambda|-expt-extended-lambda|--expt-extended-lambda", nullptr,
     nullptr},
    {"-expt-relaxed-constexpr|--expt-relaxed-constexpr", nullptr, nullptr},
    {"-extra-device-vectorization|--extra-device-vectorization", nullptr, nullptr},
    {"-Werror|--Werror", "KINDS", nullptr},
    {"-Wreorder|--Wreorder", nullptr, nullptr},
    {"-Wno-deprecated-declarations|--Wno-deprecated-declarations", nullptr, nullptr},
    {"-diag-suppress|--diag-suppress", "NUMBERS", nullptr},
    {"-diag-warn|--diag-warn", "NUMBERS", nullptr},
    {"-diag-error|--diag-error", "NUMBERS", nullptr},
    {},
};

// These select what gpulab selects itself, or do not affect what the program computes.
static const cli_option IGNORED_OPTIONS[] = {
    {"-lineinfo|--generate-line-info", nullptr, nullptr},
    {"-code|--gpu-code", "CODE", nullptr},
    {"-ccbin|--compiler-bindir", "COMPILER", nullptr},
    {"-cudart|--cudart", "KIND", nullptr},
    {"-cudadevrt|--cudadevrt", "KIND", nullptr},
    {"-m|--machine", "BITS", nullptr},
    {"-t|--threads", "COUNT", nullptr},
    {"-split-compile|--split-compile", "COUNT", nullptr},
    {"-Xfatbin", "OPTIONS", nullptr},
    {"-run|--run", nullptr, nullptr},
    {"-link|--link", nullptr, nullptr},
    {"-dlto|--dlink-time-opt", nullptr, nullptr},
    {"-src-in-ptx|--source-in-ptx", nullptr, nullptr},
    {"-Wno-deprecated-gpu-targets|--Wno-deprecated-gpu-targets", nullptr, nullptr},
    {"-allow-unsupported-compiler|--allow-unsupported-compiler", nullptr, nullptr},
    {"-forward-unknown-to-host-compiler|--forward-unknown-to-host-compiler", nullptr, nullptr},
    {},
};

const cli_option *const NVCC_OPTION_TABLES[] = {TRANSLATED_OPTIONS, FORWARDED_OPTIONS,
                                                IGNORED_OPTIONS, nullptr};

static const char *const *get_values(const cli_arguments *parsed, const char *name) {
    return text_list_view(cli_values(parsed, name));
}

static void add_prefixed(GStrvBuilder *flags, const char *prefix, const char *const *values) {
    for (; *values; values++) {
        g_autofree char *flag = g_strconcat(prefix, *values, nullptr);
        g_strv_builder_add(flags, flag);
    }
}

// nvcc splits the values of its list options at commas, and then a shell does at spaces.
static void add_list_items(GStrvBuilder *flags, const char *prefix, const char *const *values) {
    for (; *values; values++) {
        g_auto(GStrv) items = g_strsplit_set(*values, ", ", 0);
        for (char **item = items; *item; item++)
            if (**item) add_prefixed(flags, prefix, TEXTS(*item));
    }
}

// The compilers run in a temporary directory, so a relative path must be resolved first. One that
// does not exist here is left for the include path.
static void add_paths(GStrvBuilder *flags, const char *prefix, const char *const *paths) {
    for (; *paths; paths++) {
        g_autofree char *path =
            g_file_test(*paths, G_FILE_TEST_EXISTS) ? files_absolute(*paths) : g_strdup(*paths);
        add_prefixed(flags, prefix, TEXTS(path));
    }
}

static void add_standards(GStrvBuilder *flags, const cli_arguments *parsed, bool is_cxx) {
    for (const char *const *standard = get_values(parsed, "-std"); *standard; standard++)
        if ((strstr(*standard, "++") != nullptr) == is_cxx)
            add_prefixed(flags, "-std=", TEXTS(*standard));
}

static GStrv list_compiler_flags(const cli_arguments *parsed) {
    g_autoptr(GStrvBuilder) flags = g_strv_builder_new();
    for (const char *const *name = TEXTS("-D", "-U", "-O"); *name; name++)
        add_prefixed(flags, *name, get_values(parsed, *name));
    for (const cli_option *option = FORWARDED_OPTIONS; option->name; option++) {
        g_autofree char *name = cli_get_option_name(option);
        g_autofree char *prefix = g_strconcat(name, option->value ? "=" : "", nullptr);
        add_prefixed(flags, prefix, get_values(parsed, name));
    }
    add_standards(flags, parsed, true);
    if (cli_flag(parsed, "-dc")) g_strv_builder_add(flags, "-rdc=true");
    add_prefixed(flags, "-Xcompiler=", get_values(parsed, "-Xcompiler"));
    add_paths(flags, "-include=", get_values(parsed, "-include"));
    add_paths(flags, "-isystem=", get_values(parsed, "-isystem"));
    add_prefixed(flags, "", get_values(parsed, "--nvcc"));
    return g_strv_builder_end(flags);
}

static GStrv list_c_flags(const cli_arguments *parsed) {
    g_autoptr(GStrvBuilder) flags = g_strv_builder_new();
    add_standards(flags, parsed, false);
    add_paths(flags, "-include", get_values(parsed, "-include"));
    add_paths(flags, "-isystem", get_values(parsed, "-isystem"));
    add_list_items(flags, "", get_values(parsed, "-Xcompiler"));
    return g_strv_builder_end(flags);
}

// nvcc also passes -Xcompiler's options, such as -fopenmp, to the command that links.
static GStrv list_linker_flags(const cli_arguments *parsed) {
    g_autoptr(GStrvBuilder) flags = g_strv_builder_new();
    for (const char *const *directory = get_values(parsed, "-L"); *directory; directory++) {
        g_autofree char *path = files_absolute(*directory);
        g_strv_builder_add_many(flags, "-L", path, "-Xlinker", "-rpath", "-Xlinker", path, nullptr);
    }
    add_list_items(flags, "", get_values(parsed, "-Xcompiler"));
    add_list_items(flags, "-Wl,", get_values(parsed, "-Xlinker"));
    add_list_items(flags, "-l", get_values(parsed, "-l"));
    return g_strv_builder_end(flags);
}

// `prefix` is a regular expression for what precedes the architecture in the option's value.
static void add_architectures(GArray *architectures, const cli_arguments *parsed, const char *name,
                              const char *prefix) {
    g_autofree char *pattern = g_strdup_printf(
        "%s\"?(?:(?:sm|compute|lto)_([0-9]{2,3})[af]?|native|all|all-major)\"?(?:,|$)", prefix);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, nullptr);
    for (const char *const *value = get_values(parsed, name); *value; value++) {
        g_autoptr(GMatchInfo) match = nullptr;
        if (!g_regex_match(regex, *value, 0, &match))
            cli_usage_error(parsed, "%s needs an architecture such as %s, not `%s`", name,
                            text_equal(name, "-arch") ? "sm_80" : "arch=compute_80,code=sm_80",
                            *value);
        g_autofree char *digits = g_match_info_fetch(match, 1);
        int architecture = digits ? (int)strtol(digits, nullptr, 10) : 0;
        if (architecture) g_array_append_val(architectures, architecture);
    }
}

static int *list_architectures(const cli_arguments *parsed) {
    GArray *architectures = g_array_sized_new(true, true, sizeof(int), 1);
    add_architectures(architectures, parsed, "-arch", "^");
    add_architectures(architectures, parsed, "-gencode", "(?:^|,)arch=");
    return (void *)g_array_free(architectures, false);
}

static void check_input_files(const cli_arguments *parsed) {
    if (!parsed->operands.count)
        cli_usage_error(parsed, "name the source file to %s", parsed->command->name);
    for (size_t i = 0; i < parsed->operands.count; i++) {
        const char *path = parsed->operands.items[i];
        size_t length = 0;
        g_autofree char *text = files_read(path, 64 * MIB, &length);
        if (!text)
            cli_exit(STATUS_USAGE, "cannot read %s: %s%s", path, strerror(errno),
                     i > 0 ? "\nThe program's own arguments go after --." : "");
        if (strlen(text) != length && !compile_is_linker_input(path))
            cli_exit(STATUS_USAGE, "%s is not UTF-8 text; if it is UTF-16, save it as UTF-8", path);
    }
}

nvcc_options nvcc_options_parse(const cli_arguments *parsed) {
    check_input_files(parsed);
    nvcc_options options = {.flags = list_compiler_flags(parsed),
                            .c_flags = list_c_flags(parsed),
                            .libraries = list_linker_flags(parsed),
                            .architectures = list_architectures(parsed)};
    options.request = (compile_request){
        .sources = text_list_view(&parsed->operands),
        .includes = get_values(parsed, "-I"),
        .flags = (const char *const *)options.flags,
        .c_flags = (const char *const *)options.c_flags,
        .libraries = (const char *const *)options.libraries,
        .architectures = options.architectures,
        .is_all_cuda =
            cli_flag(parsed, "-x") && cli_choice(parsed, "-x", TEXTS("cu", "c", "c++")) == 0,
    };
    return options;
}

void nvcc_options_clear(nvcc_options *options) {
    g_strfreev(options->flags);
    g_strfreev(options->c_flags);
    g_strfreev(options->libraries);
    free(options->architectures);
}
