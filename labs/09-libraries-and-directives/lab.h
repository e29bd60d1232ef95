/**
 * @file 09-libraries-and-directives/lab.h
 * Lab 09: letting a library, or the compiler, write the kernel.
 *
 * The simulator tests matrices and plates of up to about 200 by 150.
 */
#ifndef LAB_09_H
#define LAB_09_H

#include "../common.h"

/** @cond As cublas_v2.h has it, which only two of the tasks include. */
typedef struct cublasContext *cublasHandle_t;
/** @endcond */

/** As CUDA_CHECK, for a call of cuBLAS. */
#define CUBLAS_CHECK(call)                                                                         \
    do {                                                                                           \
        cublasStatus_t check_status = (call);                                                      \
        if (check_status != CUBLAS_STATUS_SUCCESS) {                                               \
            fprintf(stderr, "line %d: %s: %s\n", __LINE__, #call,                                  \
                    cublasGetStatusString(check_status));                                          \
            exit(EXIT_FAILURE);                                                                    \
        }                                                                                          \
    } while (0)

/**
 * Task `saxpy-cublas`. Sets `y[i]` to `a * x[i] + y[i]`, with cuBLAS and no kernel of your own.
 * It may return before the work has finished.
 *
 * @param         handle Ready to use, and the caller's: leave it as you found it.
 * @param         n      From 1 to 1,100,003, or 67,108,864 when timed.
 * @param         a      The factor.
 * @param[in]     x      `n` numbers in device memory.
 * @param[in,out] y      `n` numbers in device memory.
 */
LAB_FUNCTION void saxpy_cublas(cublasHandle_t handle, int n, float a, const float *x, float *y);

/** Task `saxpy-openacc`. As saxpy_cublas(), with a loop that OpenACC runs on the GPU. */
LAB_FUNCTION void saxpy_openacc(int n, float a, const float *x, float *y);

/** Task `saxpy-openmp`. As saxpy_cublas(), with a loop that OpenMP runs on the GPU. */
LAB_FUNCTION void saxpy_openmp(int n, float a, const float *x, float *y);

/**
 * Task `gemm`. Sets C to A B, in full single precision, with cuBLAS and no kernel of your own. All
 * three matrices are row-major and in device memory. It may return before the work has finished.
 *
 * @param      handle Ready to use, and the caller's: leave it as you found it.
 * @param[in]  a      `m` rows of `k` numbers.
 * @param[in]  b      `k` rows of `n` numbers.
 * @param[out] c      `m` rows of `n` numbers. It is uninitialized at first.
 * @param      m      From 1 to 4096, as are `n` and `k`.
 * @param      n      The columns of B and C.
 * @param      k      The columns of A, and the rows of B.
 */
LAB_FUNCTION void gemm(cublasHandle_t handle, const float *a, const float *b, float *c, int m,
                       int n, int k);

/**
 * Task `jacobi`. Relaxes the temperatures of a plate, on the GPU, with OpenACC.
 *
 * A sweep sets every cell that is not on the border to the mean of its four neighbours, as they
 * were before that sweep. The border never changes. Nothing may be left on the device afterwards.
 *
 * @param[in,out] plate  `height` rows of `width` numbers, in host memory.
 * @param         width  At least 3.
 * @param         height At least 3.
 * @param         sweeps At least 1.
 * @return The most that any cell changed in the last sweep.
 */
LAB_FUNCTION float jacobi(float *plate, int width, int height, int sweeps);

/** The right to buy, at `strike`, a share's mean price over the next `years`. */
typedef struct {
    float spot;       /**< The share's price today. */
    float strike;     /**< The agreed price. */
    float rate;       /**< Interest a year, such as 0.05. */
    float volatility; /**< The standard deviation of the price's logarithm after a year. */
    float years;      /**< Until it expires. */
} asian_option;

/**
 * Task `monte-carlo`. Prices an option by following `paths` random futures of `steps` steps each.
 *
 * Path `p` draws from a `curandStatePhilox4_32_10_t` with this `seed`, subsequence `p` and offset
 * 0. Its price starts at `spot`. With `dt = years / steps`, each step draws the next normal number
 * `z`, and multiplies the price by `exp((rate - volatility^2 / 2) * dt + volatility * sqrt(dt) *
 * z)`. The path's payoff is the mean of the prices after each step, less `strike`, or 0 if that is
 * negative.
 *
 * @param      option  What to price.
 * @param      seed    For cuRAND.
 * @param      paths   From 1 to 17,001.
 * @param      steps   From 1 to 500.
 * @param[out] payoffs `paths` numbers in device memory.
 * @return The mean payoff, times `exp(-rate * years)`.
 */
LAB_FUNCTION float price_option(asian_option option, unsigned long long seed, int paths, int steps,
                                float *payoffs);

/** The CPU reference for the three SAXPYs. */
void saxpy_reference(int n, float a, const float *x, float *y);
/** The CPU reference for gemm(), for one row of A and C. */
void gemm_row_reference(const float *a_row, const float *b, float *c_row, int n, int k);
/** The CPU reference for jacobi(). */
float jacobi_reference(float *plate, int width, int height, int sweeps);
/** The CPU reference for price_option(). */
float price_option_reference(asian_option option, unsigned long long seed, int paths, int steps,
                             float *payoffs);

#endif
