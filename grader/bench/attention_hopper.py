"""Times the best attention kernel for Hopper beside each causal backend of PyTorch.

Usage: attention_hopper.py SHARED_LIBRARY, as `make bench-attention-hopper` runs it.
"""

import ctypes
import statistics
import sys
from collections.abc import Callable
from functools import partial

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.nn.functional import scaled_dot_product_attention

HEAD_SIZE = 64
WARM_UP_COUNT = 3
ROUND_COUNT = 21
# Pairs of head_count and length.
SHAPES = [(64, 4096), (64, 4001), (16, 4096), (256, 4096), (64, 1024)]
BACKENDS = {
    "cuDNN": SDPBackend.CUDNN_ATTENTION,
    "flash": SDPBackend.FLASH_ATTENTION,
    "efficient": SDPBackend.EFFICIENT_ATTENTION,
}
# Weights and outputs are each rounded to half precision, and the values are standard normal.
TOLERANCE = 2 * torch.finfo(torch.half).eps


def run_backend(backend: SDPBackend, inputs: list[torch.Tensor]) -> torch.Tensor:
    """Returns PyTorch's causal attention of the queries, keys and values in `inputs`."""
    with sdpa_kernel(backend):
        return scaled_dot_product_attention(*inputs, is_causal=True)


def run_kernel(library: ctypes.CDLL, inputs: list[torch.Tensor], out: torch.Tensor) -> None:
    """Starts causal_attention() in the default stream, which PyTorch uses too."""
    _, head_count, length, _ = out.shape
    pointers = [ctypes.c_void_p(tensor.data_ptr()) for tensor in [*inputs, out]]
    library.causal_attention(*pointers, head_count, length)


def measure_seconds(functions: list[Callable[[], object]]) -> list[float]:
    """Returns each function's median time. They alternate, to run at the same clock frequency."""
    calls = functions * (WARM_UP_COUNT + ROUND_COUNT)
    events = [torch.cuda.Event(enable_timing=True) for _ in range(len(calls) + 1)]
    # The calls queue up behind this kernel, so that the host's time to launch is not counted.
    torch.cuda._sleep(50_000_000)
    events[0].record()
    for call, event in zip(calls, events[1:]):
        call()
        event.record()
    torch.cuda.synchronize()
    seconds = [start.elapsed_time(end) / 1000 for start, end in zip(events, events[1:])]
    timed = seconds[WARM_UP_COUNT * len(functions) :]
    return [statistics.median(timed[index :: len(functions)]) for index in range(len(functions))]


def compare_with_pytorch(library: ctypes.CDLL, head_count: int, length: int) -> None:
    """Checks the kernel against attention in FP32, and prints a row for each backend."""
    shape = (1, head_count, length, HEAD_SIZE)
    inputs = [torch.randn(shape, device="cuda", dtype=torch.half) for _ in range(3)]
    out = torch.full_like(inputs[0], torch.nan)
    kernel = partial(run_kernel, library, inputs, out)
    kernel()
    expected = run_backend(SDPBackend.EFFICIENT_ATTENTION, [tensor.float() for tensor in inputs])
    torch.testing.assert_close(out.float(), expected, rtol=TOLERANCE, atol=TOLERANCE)

    # Two matrix multiplications, of which the mask leaves half.
    teraflops = 2e-12 * head_count * length * length * HEAD_SIZE
    for name, backend in BACKENDS.items():
        baseline = partial(run_backend, backend, inputs)
        baseline()  # The first call may compile a kernel.
        best_seconds, baseline_seconds = measure_seconds([kernel, baseline])
        print(
            f"{head_count:5} {length:7} {name:>10} {teraflops / best_seconds:8.1f}"
            f" {teraflops / baseline_seconds:8.1f} {baseline_seconds / best_seconds:7.3f}"
        )


def main() -> None:
    """Prints the table, or why the benchmark is skipped."""
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    if not torch.cuda.is_available() or torch.cuda.get_device_capability() != (9, 0):
        print("Causal attention for Hopper: skipped, as it needs compute capability 9.0")
        return
    library = ctypes.CDLL(sys.argv[1])
    torch.manual_seed(1)
    print(
        f"Causal attention in TFLOP/s, on {torch.cuda.get_device_name()},"
        f" with PyTorch {torch.__version__}, median of {ROUND_COUNT}"
    )
    print("heads  length    backend     best  PyTorch   ratio")
    for head_count, length in SHAPES:
        compare_with_pytorch(library, head_count, length)


if __name__ == "__main__":
    main()
