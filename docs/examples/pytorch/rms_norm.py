"""Registers the kernel of rms_norm.cu as a PyTorch operator, and tests it."""

import ctypes
from pathlib import Path

import torch

library = ctypes.CDLL(str(Path(__file__).resolve().with_name("librms_norm.so")))
library.launch_rms_norm.restype = ctypes.c_char_p
library.launch_rms_norm.argtypes = [
    ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int64, ctypes.c_int64, ctypes.c_float,
    ctypes.c_void_p,
]


@torch.library.custom_op("gpulab::rms_norm", mutates_args=(), device_types="cuda")
def rms_norm(x: torch.Tensor, epsilon: float) -> torch.Tensor:
    if x.dtype != torch.float32 or x.dim() == 0:
        raise ValueError(f"x must be float32 with a dimension, not {x.dtype} of shape {x.shape}")
    x = x.contiguous()
    out = torch.empty_like(x)
    if x.numel() == 0:
        return out
    columns = x.shape[-1]
    with torch.cuda.device(x.device):
        stream = torch.cuda.current_stream().cuda_stream
        error = library.launch_rms_norm(
            x.data_ptr(), out.data_ptr(), x.numel() // columns, columns, epsilon, stream
        )
    if error:
        raise RuntimeError(f"rms_norm: {error.decode()}")
    return out


@rms_norm.register_fake
def infer_output(x, epsilon):
    return x.new_empty(x.shape)


def check_result(x):
    expected = torch.nn.functional.rms_norm(x, x.shape[-1:], eps=1e-5)
    torch.testing.assert_close(rms_norm(x, 1e-5), expected)


if __name__ == "__main__":
    x = torch.randn(5, 67, 769, device="cuda")
    for case in (x, x.transpose(1, 2), x[:0]):
        check_result(case)
    torch.library.opcheck(rms_norm, (x, 1e-5))

    # Capture uses a side stream, so a launch into any other one is missing from the graph.
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        captured = rms_norm(x, 1e-5)
    x.normal_()
    graph.replay()
    torch.testing.assert_close(captured, rms_norm(x, 1e-5))
    print("All results are correct.")
