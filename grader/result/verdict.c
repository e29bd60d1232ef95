// Lists the verdicts that manifests may name.
#include "result/verdict.h"

#include "result/finding_kind.h"

text_list verdict_list_finding_names(void) {
    text_list names = {};
    for (finding_kind kind = 0; kind < FINDING_KIND_COUNT; kind++)
        text_list_add(&names, finding_kind_get_name(kind));
    return names;
}

text_list verdict_list_names(void) {
    text_list names = verdict_list_finding_names();
    // A wrong result, and the pattern of its wrong elements.
    text_list_add_all(&names,
                      TEXTS("wrong-answer", "wrong-output", "never-written", "tail", "columns",
                            "gaps", "stray", "not-finite", "zero", "transposed", "shifted",
                            "rounding", "edges", "leftovers", "everywhere", "scattered"));
    // A rule of the task is broken.
    text_list_add_all(&names, TEXTS("input-changed", "host-work", "library", "technique", "slow"));
    // The function could not be called, or did not return.
    text_list_add_all(&names, TEXTS("compile-error", "signature", "undefined", "missing-file",
                                    "too-large", "crash", "exit", "timeout", "output-flood",
                                    "out-of-memory", "cuda-error", "tampering"));
    // The points are left ungraded.
    text_list_add_all(&names, TEXTS("machine", "lab", "unsupported"));
    return names;
}
