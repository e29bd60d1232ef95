// The CPU's versions of lab 15's functions, in double precision.
#include <math.h>

#include "lab.h"

// The definition of the transform, which takes length^2 operations.
void fft_batch_reference(const float2 *in, float2 *out, int length, int batch_count) {
    double cosines[MAX_FFT_LENGTH], sines[MAX_FFT_LENGTH];
    for (int j = 0; j < length; j++) {
        double angle = -2 * acos(-1) * j / length;
        // The zeros are exact, so that short transforms of whole numbers are exact too.
        cosines[j] = 4 * j == length || 4 * j == 3 * length ? 0 : cos(angle);
        sines[j] = 2 * j == length ? 0 : sin(angle);
    }
    for (int batch = 0; batch < batch_count; batch++, in += length, out += length) {
        for (int k = 0; k < length; k++) {
            double real = 0, imaginary = 0;
            for (int j = 0; j < length; j++) {
                int exponent = j * k & (length - 1);
                real += in[j].x * cosines[exponent] - in[j].y * sines[exponent];
                imaginary += in[j].x * sines[exponent] + in[j].y * cosines[exponent];
            }
            out[k] = (float2){(float)real, (float)imaginary};
        }
    }
}

void convolve_reference(const float *signal, int signal_length, const float *filter,
                        int filter_length, float *out) {
    for (int k = 0; k < signal_length + filter_length - 1; k++) {
        double sum = 0;
        int first = k < filter_length ? 0 : k - filter_length + 1;
        int last = k < signal_length ? k : signal_length - 1;
        for (int j = first; j <= last; j++) sum += (double)signal[j] * filter[k - j];
        out[k] = (float)sum;
    }
}

static int clamp_index(int index, int size) {
    return index < 0 ? 0 : index < size ? index : size - 1;
}

// Interpolates between the four pixels whose centres surround (u, v).
static float4 sample_bilinear(const uchar4 *image, int width, int height, double u, double v) {
    int left = (int)floor(u - 0.5), top = (int)floor(v - 0.5);
    double red = 0, green = 0, blue = 0, alpha = 0;
    for (int y = top; y <= top + 1; y++) {
        for (int x = left; x <= left + 1; x++) {
            double weight = (1 - fabs(x + 0.5 - u)) * (1 - fabs(y + 0.5 - v)) / 255;
            uchar4 pixel = image[clamp_index(y, height) * width + clamp_index(x, width)];
            red += weight * pixel.x;
            green += weight * pixel.y;
            blue += weight * pixel.z;
            alpha += weight * pixel.w;
        }
    }
    return (float4){(float)red, (float)green, (float)blue, (float)alpha};
}

void resample_image_reference(const uchar4 *in, int in_width, int in_height, float4 *out,
                              int out_width, int out_height) {
    for (int y = 0; y < out_height; y++)
        for (int x = 0; x < out_width; x++)
            out[y * out_width + x] =
                sample_bilinear(in, in_width, in_height, (x + 0.5) * in_width / out_width,
                                (y + 0.5) * in_height / out_height);
}
