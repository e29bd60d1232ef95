// The tests of lab 15.
#include "harness.h"
#include "lab.h"

// A transform of random numbers has outputs of about sqrt(length), and each of its log2(length)
// stages adds a relative error of about FLT_EPSILON. Twiddle factors from __sincosf have errors of
// up to 4 times that. Half precision has an error of 4096 FLT_EPSILON from a single rounding.
static double get_fft_tolerance(int length) {
    return 8 * FLT_EPSILON * (log2(length) + 1) * sqrt(length);
}

static void check_fft(int length, int batch_count) {
    begin_case("length = %d, batch_count = %d", length, batch_count);
    buffer *in = INPUT("in", STRUCT_OF(F32, 2), length, batch_count);
    buffer *out = OUTPUT("out", STRUCT_OF(F32, 2), length, batch_count);
    fft_batch_reference(in->data, expected(out), length, batch_count);
    quantity("point_count", length * batch_count);
    CALL(fft_batch, in, out, length, batch_count);
    expect_close(out, .absolute = get_fft_tolerance(length));
}

EXAMPLES("fft") {
    check_fft(2, 2);
    check_fft(4, 1);
    check_fft(8, 1);
}

TEST("fft", "short") {
    check_fft(4, 1);
    check_fft(2, 3);
    check_fft(1, 2);
    check_fft(8, 100);
}

TEST("fft", "medium") {
    check_fft(32, 3);
    check_fft(64, 5);
    check_fft(512, 3);
    check_fft(1024, 1);
}

TEST("fft", "longest") {
    check_fft(MAX_FFT_LENGTH, 8);
}

static void check_convolution(int signal_length, int filter_length) {
    begin_case("signal_length = %d, filter_length = %d", signal_length, filter_length);
    int out_length = signal_length + filter_length - 1;
    buffer *signal = INPUT("signal", F32, signal_length);
    buffer *filter = INPUT("filter", F32, filter_length);
    buffer *out = OUTPUT("out", F32, out_length);
    convolve_reference(signal->data, signal_length, filter->data, filter_length, expected(out));
    quantity("output_count", out_length);
    quantity("complex_fft_flops", 5 * out_length * log2(out_length));
    CALL(convolve, signal, signal_length, filter, filter_length, out);
    // The outputs are about sqrt(out_length) / 4 at most, and pass through three transforms.
    expect_close(out, .absolute = get_fft_tolerance(out_length));
}

EXAMPLES("convolve") {
    check_convolution(3, 2);
    check_convolution(2, 2);
}

TEST("convolve", "short") {
    check_convolution(6, 3);
    check_convolution(1, 1);
    check_convolution(2, 7);
}

TEST("convolve", "ragged") {
    check_convolution(100, 30); // One output more than a power of two.
    check_convolution(10000, 1);
    check_convolution(7, 10000);
}

// Twice either length is just below 2^14, so every usual choice of padding costs about the same.
TEST("convolve", "long") {
    check_convolution(8191, 8101);
}

static void check_resample(int in_width, int in_height, int out_width, int out_height) {
    begin_case("in = %d by %d pixels, out = %d by %d", in_width, in_height, out_width, out_height);
    buffer *in = INPUT("in", STRUCT_OF(U8, 4), in_width, in_height);
    buffer *out = OUTPUT("out", STRUCT_OF(F32, 4), out_width, out_height);
    resample_image_reference(in->data, in_width, in_height, expected(out), out_width, out_height);
    quantity("pixel_count", out_width * out_height);
    CALL(resample_image, in, in_width, in_height, out, out_width, out_height);
    // The weight along each axis is off by up to 1/256, and so is the product of the two. Channels
    // differ by at most 1.
    expect_close(out, .absolute = 3.0 / 256);
}

EXAMPLES("resample") {
    check_resample(2, 1, 2, 1);
    check_resample(2, 1, 4, 1);
    check_resample(2, 2, 1, 1);
}

TEST("resample", "same-size") {
    check_resample(4, 3, 4, 3);
    check_resample(1, 1, 1, 1);
    check_resample(33, 17, 33, 17);
}

TEST("resample", "shrink") {
    check_resample(8, 6, 4, 3);
    check_resample(256, 256, 37, 51);
    check_resample(1100, 3, 7, 1);
    check_resample(3, 1100, 2, 1099);
}

TEST("resample", "stretch") {
    check_resample(2, 2, 5, 3);
    check_resample(1, 1, 3, 2);
    check_resample(31, 40, 1100, 3);
    check_resample(40, 31, 3, 1100);
}

TEST("resample", "large") {
    check_resample(101, 67, 256, 256);
}
