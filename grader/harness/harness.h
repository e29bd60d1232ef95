/**
 * @file harness.h
 * All that a lab's test.c calls. docs/writing-a-lab.md explains it by example.
 *
 *     static void check_scale(int n) {
 *         begin_case("n = %d", n);
 *         buffer *x = INPUT("x", F32, n);
 *         buffer *y = OUTPUT("y", F32, n);
 *         REFERENCE(scale_reference(x->data, expected(y), n));
 *         CALL(scale, x, y, n);
 *         expect_close(y, .relative = FLT_EPSILON);
 *     }
 *
 *     TEST("scale", "ragged") {
 *         check_scale(1);
 *         check_scale(1000);
 *     }
 *
 * Each TEST is a Check test, and Check's own assertions work in it. A failure ends the test.
 */
#ifndef GPULAB_HARNESS_H
#define GPULAB_HARNESS_H

#include <check.h>
#include <float.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>

#include "harness_macros.h"

/** @name Tests and cases
 * @{ */

/** Defines the test of one group of a task, both named as in lab.yml. */
#define TEST(task, group) HARNESS_TEST(task, group, __LINE__)

/**
 * Defines small cases of the named tasks, for the report of a wrong answer. They earn no points,
 * and must be within the contract: `EXAMPLES("scale") { check_scale(4); }`.
 */
#define EXAMPLES(...) HARNESS_EXAMPLES(__LINE__, __VA_ARGS__)

/** Starts a case, and frees the previous one's buffers. A failure shows this text: give sizes. */
void begin_case(const char *format, ...) __attribute__((format(printf, 1, 2)));

/** More elements than 1024 blocks of 1024 threads, so that no fixed launch covers them. */
#define PAST_A_FIXED_GRID 1100003

/** Returns a whole number from `low` to `high` inclusive. Use it for values, never for sizes. */
int random_int(int low, int high);

/** Returns a number from `low` up to `high`. */
float random_float(float low, float high);

/** @} */

/** @name Buffers
 * @{ */

/** The numbers that buffers are made of. */
typedef enum {
    SCALAR_U8,
    SCALAR_I32,
    SCALAR_U32,
    SCALAR_I64,
    SCALAR_U64,
    SCALAR_F16,
    SCALAR_F32,
    SCALAR_F64,
    SCALAR_I8,
} scalar_kind;

/** A buffer's element: one number, or a struct of `fields` numbers of one kind. */
typedef struct {
    scalar_kind scalar; /**< The kind of number. */
    size_t fields;      /**< How many of them. */
} element_type;

#define U8 ((element_type){SCALAR_U8, 1})   /**< unsigned char */
#define I8 ((element_type){SCALAR_I8, 1})   /**< signed char */
#define I32 ((element_type){SCALAR_I32, 1}) /**< int */
#define U32 ((element_type){SCALAR_U32, 1}) /**< unsigned */
#define I64 ((element_type){SCALAR_I64, 1}) /**< long long */
#define U64 ((element_type){SCALAR_U64, 1}) /**< unsigned long long */
#define F16 ((element_type){SCALAR_F16, 1}) /**< __half, held on the host as uint16_t */
#define F32 ((element_type){SCALAR_F32, 1}) /**< float */
#define F64 ((element_type){SCALAR_F64, 1}) /**< double */

/** A struct of `fields` numbers: `STRUCT_OF(F32, 4)`. Use U32 for one whose fields are mixed. */
#define STRUCT_OF(type, fields) ((element_type){(type).scalar, fields})

/** Where the student's code finds a buffer. */
typedef enum { IN_DEVICE, IN_PAGEABLE, IN_PINNED, IN_MANAGED } memory_space;

/** What the student's code is to do with a buffer. */
typedef enum { ROLE_INPUT, ROLE_OUTPUT, ROLE_INOUT, ROLE_SCRATCH } buffer_role;

/** The arguments of INPUT() and its kin. The first three to five are given in order. */
typedef struct {
    buffer_role role;   /**< Set by the macro. */
    const char *name;   /**< As in the contract. */
    element_type type;  /**< Such as F32. */
    size_t width;       /**< Elements in a row. */
    size_t height;      /**< Rows in a slice; 1 if left out. */
    size_t depth;       /**< Slices; 1 if left out. */
    memory_space space; /**< Device memory if left out. */
    bool pitched;       /**< Whether the student's rows are padded, as by cudaMallocPitch. */
    double low;         /**< The least random value. See INPUT() for the default. */
    double high;        /**< The greatest, which only whole numbers can reach. */
    bool picture;       /**< Whether a report should draw it as an image. */
    bool has_defaults;  /**< Set by the macro: every 0 among the fields is explicit. */
} buffer_spec;

/** An array that the harness owns until the next case. The test always sees it unpadded. */
typedef struct {
    void *data;   /**< What the call starts with. The test may overwrite it before expected(). */
    size_t count; /**< Elements. */
    size_t pitch; /**< Bytes from one row to the next, as the student's code sees it. */
} buffer;

/**
 * Makes a buffer of random values that must come back unchanged:
 * `INPUT("a", F32, columns, rows, .space = IN_PINNED, .low = 1, .high = 2)`.
 * By default real numbers lie in -1..1, bytes in their type's range, and other integers within 1000
 * of 0.
 * `.low = 0, .high = 0` gives zeros. With only a positive `high` or a negative `low`, the other
 * bound is 0. With any other single bound, it is the default.
 */
#define INPUT(...) HARNESS_BUFFER(ROLE_INPUT, __VA_ARGS__)
/** Makes a buffer of poison that the call must fill. */
#define OUTPUT(...) HARNESS_BUFFER(ROLE_OUTPUT, __VA_ARGS__)
/** Makes a buffer of random values that the call updates. */
#define INOUT(...) HARNESS_BUFFER(ROLE_INOUT, __VA_ARGS__)
/** Makes a buffer of poison that the call may use as it likes. */
#define SCRATCH(...) HARNESS_BUFFER(ROLE_SCRATCH, __VA_ARGS__)

/**
 * Says that the contract allows -9..9 in the floating-point buffers that this case goes on to make
 * with the default range. The report of a wrong answer then shows such numbers, and not only -1..1.
 */
void allow_any_values(void);

/** What the buffer macros call. */
buffer *harness_buffer(buffer_spec spec);

/** Where the reference writes. It starts as a copy of `data`, so what is left alone must stay. */
void *expected(buffer *output);

/** What the call left in the buffer. The test may rearrange it before comparing. */
void *actual(buffer *output);

/** Returns zeroed host memory for the test's own use, which lasts until the next case. */
void *case_memory(size_t count, size_t size);

/** Rounds to the nearest half-precision number. */
uint16_t half_from_float(float value);

/** Widens a half-precision number. */
float half_to_float(uint16_t half);

/** @} */

/** @name Calling the student's code
 * @{ */

/**
 * Calls a function that lab.h declares. Pass a `buffer *` for each pointer, and each number with
 * exactly its parameter's type. It fails the test if the code crashes, meets a CUDA error, changes
 * an input, writes outside a buffer, or has an error that the simulator finds.
 */
#define CALL(function, ...) ((void)HARNESS_CALL(nullptr, "void", function, __VA_ARGS__))

/** As CALL(), for a function that returns a number: `CALL_FOR(int, count_odd, x, n)`. */
#define CALL_FOR(type, function, ...)                                                              \
    (*(const type *)HARNESS_CALL(nullptr, HARNESS_TYPE_NAME((type)0), function, __VA_ARGS__))

/** The shape of a launch. A dimension that is left out, or 0, is 1. */
typedef struct {
    unsigned grid[3];    /**< Blocks. */
    unsigned block[3];   /**< Threads. */
    size_t shared_bytes; /**< Dynamic shared memory. */
} launch_shape;

/** As CALL(), but launches a kernel that lab.h declares with LAB_KERNEL. */
#define LAUNCH(kernel, shape, ...) ((void)HARNESS_CALL(&(shape), "void", kernel, __VA_ARGS__))

/** An argument that is a struct passed by value, whose fields are numbers and buffers. */
#define BY_VALUE(...) ((harness_argument){.type = "struct", .fields = HARNESS_LIST(__VA_ARGS__)})
/** An argument of type cudaStream_t. */
#define A_STREAM ((harness_argument){.type = "stream"})
/** An argument of type cublasHandle_t, which is made before any clock starts. */
#define A_CUBLAS_HANDLE ((harness_argument){.type = "cublas"})

/**
 * Says that this case provokes a CUDA error on purpose, to see it handled. Findings of this kind
 * are dropped, and the call may leave an error behind and launch nothing.
 */
void tolerate(const char *finding_kind);

/** Names a number for the technique rules in lab.yml, such as the outputs of this case. */
void quantity(const char *name, double value);

/** Returns a count of the last call, such as "threads", from the simulator. On a GPU it is NAN. */
double counted(const char *name);

/** Returns all that the last call printed, from the host and from kernels. */
const char *printed(void);

/** @} */

/** @name Comparing
 * @{ */

/** How far a number may be from the expected one: `absolute + relative * |expected|`. */
typedef struct {
    double absolute; /**< In the number's own units. */
    double relative; /**< As a fraction of the expected value. */
} tolerance;

/** Fails unless the buffer holds exactly expected(). */
void expect_equal(buffer *output);

/** Fails unless every number is within the tolerance: `expect_close(y, .relative = 1e-6)`. */
#define expect_close(output, ...) harness_compare(output, (tolerance){__VA_ARGS__})

/** What expect_close() calls. */
void harness_compare(buffer *output, tolerance allowed);

/**
 * Returns a further tolerance for each number of the buffer, zero at first. Set one to INFINITY
 * where rounding makes the answer unstable: that number then need only be written.
 */
float *allowed_error(buffer *output);

/** Limits comparison to the first `count` elements. The others may hold anything. */
void compare_only_first(buffer *output, size_t count);

/** Fails unless `got` is within `allowed` of `expected_value`. `what` is such as "the sum". */
void expect_value(const char *what, double got, double expected_value, double allowed);

/** Fails unless the last call printed exactly these lines, in any order, before it returned. */
void expect_printed_lines(const char *lines);

/** Fails with this message unless `condition` holds. */
void expect(bool condition, const char *format, ...) __attribute__((format(printf, 2, 3)));

/** @} */

/** @name Speed
 * @{ */

/** The least work that the timed case needs. Fill in what the task's baseline reads. */
typedef struct {
    double bytes;     /**< `copy`: bytes read plus bytes written. */
    double flops;     /**< `fma`: operations, with a multiply-add as two. */
    double m;         /**< `sgemm`, `hgemm`: rows of the result. */
    double n;         /**< `sgemm`, `hgemm`: columns of the result. */
    double k;         /**< `sgemm`, `hgemm`: the inner dimension. */
    double bytes_in;  /**< `transfer`: bytes to the device. */
    double bytes_out; /**< `transfer`: bytes back. */
    double launches;  /**< `graph`: kernel launches. */
} timed_work;

/**
 * In the group "speed", repeats the statement after it, which is one case, until its time is known.
 * Each round has new random inputs and is checked: `TIMED(.bytes = 8.0 * n) check_scale(n);`.
 * A round may be replayed, so its inputs must come only from the harness's random numbers.
 */
#define TIMED(...) for (harness_timed_begin((timed_work){__VA_ARGS__}); harness_timed_next();)

/**
 * Before TIMED, gives the task no estimate and saves making the inputs for one. `reason` follows
 * "no estimate, because".
 */
void skip_estimate(const char *reason);

/**
 * Runs a call of the CPU reference, whose time is what a speedup is measured against. For an
 * estimate it runs in another process, so the task's inputs must not come from it.
 */
#define REFERENCE(...)                                                                             \
    (harness_reference_begin() ? ((void)(__VA_ARGS__), harness_reference_end()) : (void)0)

/**
 * Loops `int index` over 0 to `count` - 1, for a reference that works a row at a time. In a timed
 * case it visits only a secret sample, and scales the reference's time to match. The elements that
 * the reference then leaves alone need only be written. If one of them equals the poison, the
 * round is replayed with the index that computes it.
 */
#define FOR_SAMPLED(index, count)                                                                  \
    for (int(index) = harness_sample_first(count); (index) >= 0; (index) = harness_sample_next())

/** @} */

/** @cond */
void harness_timed_begin(timed_work work);
bool harness_timed_next(void);
bool harness_reference_begin(void);
void harness_reference_end(void);
int harness_sample_first(int count);
int harness_sample_next(void);
const void *harness_call(const launch_shape *shape, const char *returns, const char *function,
                         const harness_argument *arguments);
/** @endcond */

#endif
