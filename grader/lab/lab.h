/**
 * @file lab.h
 * A lab, as its lab.yml describes it. docs/writing-a-lab.md gives the format.
 */
#ifndef GPULAB_LAB_H
#define GPULAB_LAB_H

#include "base/error.h"
#include "base/hash.h"
#include "base/text.h"

/** The test that is timed. It earns no correctness points. */
#define LAB_SPEED_GROUP "speed"
/** The file, in a lab's directory, that `gpulab calibrate` writes. */
#define LAB_CALIBRATION_FILE "calibration.json"

/** A named group of cases, which is one TEST of test.c. */
typedef struct {
    const char *name;    /**< As in test.c. */
    double points;       /**< Earned if every case passes. */
    const char *extends; /**< For a hidden group: the public one that it adds cases to. */
} lab_group;

/** A bound on `measure / per`, which must hold in each case of a group. */
typedef struct {
    const char *group;   /**< Whose cases are measured. */
    const char *measure; /**< An expression over the simulator's counts. */
    const char *per;     /**< Likewise; "1" by default. */
    double at_least;     /**< 0 by default. */
    double at_most;      /**< Infinite by default. */
    const char *unit;    /**< Follows the value in the report. */
    const char *advice;  /**< Shown when the bound is missed. */
} lab_condition;

/** Technique points, earned when all the conditions hold. */
typedef struct {
    const char *name;          /**< Such as "coalesced loads". */
    double points;             /**< All or nothing. */
    lab_condition *conditions; /**< At least one. */
    size_t condition_count;    /**< How many. */
} lab_rule;

/** The shares of the yardstick's speed between which points rise, on one kind of card. */
typedef struct {
    const char *card; /**< A word of the card's name, such as "H100", or all of it. */
    double floor;     /**< Earns nothing. */
    double target;    /**< Earns all. */
} lab_target;

/** How speed is scored. */
typedef struct {
    double points;         /**< 0 if the task is not timed. */
    const char *yardstick; /**< The baseline, such as "copy"; NULL if untimed. */
    double ceiling;        /**< A share above this is taken for a fault of the measurement. */
    lab_target *targets;   /**< Calibrated ones come last. Other cards borrow the first. */
    size_t target_count;   /**< How many. */
} lab_speed;

struct lab;

/** One file for the student to edit, and how it is graded. */
typedef struct {
    const struct lab *lab;   /**< Which it belongs to. */
    const char *name;        /**< Such as "saxpy". */
    char *id;                /**< Such as "01-hello-kernel/saxpy". */
    const char *title;       /**< One line. */
    char *file;              /**< Such as "saxpy.cu". */
    lab_group *groups;       /**< For correctness. */
    size_t group_count;      /**< At least one. */
    lab_rule *rules;         /**< For technique. */
    size_t rule_count;       /**< How many. */
    lab_speed speed;         /**< For speed. */
    text_list hints;         /**< From the gentlest on. */
    text_list hint_verdicts; /**< Verdicts that have a hint of their own. */
    text_list verdict_hints; /**< Those hints, in the same order. */
    text_list errors;        /**< Kinds of warning that count as errors. */
    text_list flags;         /**< For the compiler. */
    text_list libraries;     /**< That the task may use, such as "cublas" or "cub". */
    bool kernels_optional;   /**< Whether the work may be done without a kernel of one's own. */
    int architecture;        /**< 90 for `architecture: sm_90a`, or 0 for any GPU. */
    int device_count;        /**< The GPUs that it uses. */
    double seconds;          /**< The wall-clock limit of one call. */
    uint64_t instructions;   /**< The simulator's budget of warp instructions for a block. */
} lab_task;

/** A lab. It lasts as long as the program. */
typedef struct lab {
    char *name;                   /**< Its directory's, such as "01-hello-kernel". */
    char *directory;              /**< Absolute. */
    const char *title;            /**< One line. */
    lab_task *tasks;              /**< In the order of teaching. */
    size_t task_count;            /**< At least one. */
    hash_digest hash;             /**< Of all its files that bear on a grade. */
    const struct lab *public_lab; /**< Set only for hidden tests: see hidden_tests.h. */
    char *tests_path;             /**< Set only for hidden tests: the file that replaces test.c. */
    struct yaml_document_s *document; /**< Owns the strings that were read from lab.yml. */
} lab;

/** Loads the lab in `directory` for the rest of the run, or sets `error` and returns nullptr. */
[[nodiscard]] const lab *lab_load(const char *directory, GError **error);

/** The task with this name, or NULL. */
const lab_task *lab_find_task(const lab *loaded, const char *name);

/** All the task's points. */
double lab_task_points(const lab_task *task);

#endif
