// Each sets y[i] from x[i], for `n` elements in device memory.
#ifdef __cplusplus
extern "C" {
#endif
void scale(const int *x, int *y, int n);
void add_one(const int *x, int *y, int n);
#ifdef __cplusplus
}
#endif
