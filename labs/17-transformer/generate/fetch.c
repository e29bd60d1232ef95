// Prints the directory of a model. The argument is a directory, or the name of a model on Hugging
// Face, which is downloaded into the user's cache unless it is already there.
#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/wait.h>

#include "config.h"
#include "output.h"
#include "safetensors.h"
#include "tokenizer.h"

static const char *const FILE_NAMES[] = {"config.json", "tokenizer.json", "vocab.json",
                                         "merges.txt", "model.safetensors"};

// curl's exit statuses for a missing file, over HTTP and for a file: URL.
enum { CURL_HTTP_ERROR = 22, CURL_FILE_ERROR = 37 };

typedef struct {
    const char *model;
    char *base_url;
    char *directory; // Holds the files until all are complete and valid.
} download;

static char *get_path(const download *job, const char *name) {
    return g_build_filename(job->directory, name, nullptr);
}

// Returns false if the server has no such file and `is_optional`. curl honours the proxy variables.
static bool download_file(const download *job, const char *name, bool is_optional) {
    g_autofree char *url = g_strconcat(job->base_url, name, nullptr), *path = get_path(job, name);
    bool is_large = g_str_has_suffix(name, ".safetensors");
    const char *command[] = {"curl",
                             "--fail",
                             "--location",
                             "--globoff",
                             "--connect-timeout",
                             "30",
                             "--speed-limit",
                             "1",
                             "--speed-time",
                             "300",
                             is_large ? "--progress-bar" : "--silent",
                             "--write-out",
                             "%{errormsg}",
                             "--output",
                             path,
                             "--url",
                             url,
                             nullptr};
    GError *error = nullptr;
    g_autofree char *message = nullptr;
    int status = 0;
    if (!g_spawn_sync(nullptr, (char **)command, nullptr, G_SPAWN_SEARCH_PATH, nullptr, nullptr,
                      &message, nullptr, &status, &error))
        output_exit_with_error("%s. Install curl, or set MODEL to a directory", error->message);
    if (status == 0) return true;
    g_remove(path);
    bool is_missing = WIFEXITED(status) && (WEXITSTATUS(status) == CURL_HTTP_ERROR ||
                                            WEXITSTATUS(status) == CURL_FILE_ERROR);
    if (!is_optional || !is_missing)
        output_exit_with_error(
            "cannot download %s of %s: %s\nMODEL must be a directory or a public "
            "model. HF_ENDPOINT selects a mirror",
            name, job->model, message);
    return false;
}

// Checks the small files first, so that an unsupported model is refused before its weights.
static void download_files(const download *job) {
    for (size_t i = 0; i < G_N_ELEMENTS(FILE_NAMES);
         i++) { // An interrupted run may have left some.
        g_autofree char *path = get_path(job, FILE_NAMES[i]);
        g_remove(path);
    }
    download_file(job, "config.json", false);
    int vocabulary = config_read(job->directory).vocabulary;
    if (!download_file(job, "tokenizer.json", true)) {
        download_file(job, "vocab.json", false);
        download_file(job, "merges.txt", false);
    }
    tokenizer_free(tokenizer_load(job->directory, vocabulary));
    download_file(job, "model.safetensors", false);
    g_autofree char *path = get_path(job, "model.safetensors");
    safetensors_close(safetensors_open(path));
}

static void download_model(const char *model, const char *directory) {
    const char *endpoint = g_getenv("HF_ENDPOINT");
    g_autofree char *host = g_strdup(endpoint && *endpoint ? endpoint : "https://huggingface.co");
    g_autofree char *base_url =
        g_strconcat(host, g_str_has_suffix(host, "/") ? "" : "/", model, "/resolve/main/", nullptr);
    g_autofree char *partial_directory = g_strconcat(directory, "~partial", nullptr);
    g_autofree char *parent = g_path_get_dirname(directory);
    // The lock makes a concurrent run wait for this download. Exiting releases it.
    int lock = g_mkdir_with_parents(parent, 0777) ? -1 : open(parent, O_RDONLY | O_CLOEXEC);
    if (lock < 0) output_exit_with_error("cannot open %s: %s", parent, g_strerror(errno));
    flock(lock, LOCK_EX);
    if (g_file_test(directory, G_FILE_TEST_IS_DIR)) return;
    if (g_mkdir_with_parents(partial_directory, 0777))
        output_exit_with_error("cannot create %s: %s", partial_directory, g_strerror(errno));
    fprintf(stderr, "Downloading %s into %s\n", model, directory);
    download_files(&(download){model, base_url, partial_directory});
    if (g_rename(partial_directory, directory))
        output_exit_with_error("cannot create %s: %s", directory, g_strerror(errno));
}

int main(int count, char **arguments) {
    if (count != 2) output_exit_with_error("usage: MODEL");
    const char *model = arguments[1];
    if (g_file_test(model, G_FILE_TEST_IS_DIR)) return puts(model) < 0;
    if (g_file_test(model, G_FILE_TEST_EXISTS) ||
        !g_regex_match_simple("^(\\w[\\w.-]*/)?\\w[\\w.-]*\\z", model, G_REGEX_RAW, 0))
        output_exit_with_error("MODEL must be a directory or a name such as distilbert/distilgpt2, "
                               "not `%s`",
                               model);
    g_autofree char *name = g_strdelimit(g_strdup(model), "/", '+');
    g_autofree char *directory =
        g_build_filename(g_get_user_cache_dir(), "gpulab-models", name, nullptr);
    if (!g_file_test(directory, G_FILE_TEST_IS_DIR)) download_model(model, directory);
    return puts(directory) < 0;
}
