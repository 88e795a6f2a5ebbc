"""Runs one real operation of the framework named by the first argument on GPU 0, and checks its result.

Each step is announced first, so that a crash or a hang can be placed. It runs from a file of its own, because Triton
reads a kernel's source.
"""

import importlib
import math
import sys
from typing import Any

COUNT = 256
SUM_OF_SQUARES = (COUNT - 1) * COUNT * (2 * COUNT - 1) // 6
tl: Any = None


def report(key: str, value: str) -> None:
    print("\ngpu-doctor:" + key + "=" + ascii(" ".join(value.split()))[1:-1], flush=True)


def load(name: str) -> Any:
    report("step", "importing " + name)
    return importlib.import_module(name)


def expect(step: str, compute: Any, wanted: float) -> None:
    report("step", step)
    value = float(compute())
    if not math.isclose(value, wanted, rel_tol=1e-3):
        raise ArithmeticError(f"the result is {value} instead of {wanted}")


def run_torch() -> None:
    torch = load("torch")
    expect("a kernel", lambda: (torch.arange(COUNT, device="cuda") ** 2).sum(), SUM_OF_SQUARES)
    ones = torch.ones(1, 1, 8, 8, device="cuda")
    expect("a matrix product", lambda: (ones[0, 0] @ ones[0, 0]).sum(), 512)
    report("step", "starting cuDNN")
    torch.backends.cudnn.version()
    expect("a convolution", lambda: torch.nn.functional.conv2d(ones, ones[:, :, :3, :3]).sum(), 324)


def run_jax() -> None:
    jax = load("jax")
    report("step", "finding the GPU")
    if jax.default_backend() not in ("gpu", "cuda"):
        raise RuntimeError("JAX runs on the " + jax.default_backend())
    expect("a kernel", lambda: (jax.numpy.arange(COUNT) ** 2).sum(), SUM_OF_SQUARES)
    ones = jax.numpy.ones((1, 1, 8, 8))
    expect("a convolution", lambda: jax.lax.conv(ones, ones[:, :, :3, :3], (1, 1), "VALID").sum(), 324)


def run_tensorflow() -> None:
    tf = load("tensorflow")
    report("step", "finding the GPU")
    if not tf.config.list_physical_devices("GPU"):
        raise RuntimeError("TensorFlow sees no GPU")
    tf.config.set_soft_device_placement(False)
    with tf.device("/GPU:0"):
        expect("a kernel", lambda: tf.reduce_sum(tf.square(tf.constant(range(COUNT), tf.float32))), SUM_OF_SQUARES)
        ones = tf.ones((1, 8, 8, 1))
        expect("a convolution", lambda: tf.reduce_sum(tf.nn.conv2d(ones, tf.ones((3, 3, 1, 1)), 1, "VALID")), 324)


def run_cupy() -> None:
    cupy = load("cupy")
    expect("a kernel", lambda: (cupy.arange(COUNT) ** 2).sum(), SUM_OF_SQUARES)


def run_pycuda() -> None:
    numpy = load("numpy")
    driver = load("pycuda.driver")
    load("pycuda.autoinit")
    compiler = load("pycuda.compiler")
    report("step", "compiling with nvcc")
    module = compiler.SourceModule("__global__ void square(int* a) { a[threadIdx.x] *= a[threadIdx.x]; }")
    values = numpy.arange(COUNT, dtype="int32")
    report("step", "a kernel")
    module.get_function("square")(driver.InOut(values), block=(COUNT, 1, 1))
    expect("a kernel", values.sum, SUM_OF_SQUARES)


def run_numba() -> None:
    numpy = load("numpy")
    cuda = load("numba.cuda")
    if load("numba").config.ENABLE_CUDASIM:
        raise RuntimeError("Numba simulates the GPU on the CPU")

    def square(values: Any) -> None:
        values[cuda.threadIdx.x] *= values[cuda.threadIdx.x]

    report("step", "a kernel")
    on_gpu = cuda.to_device(numpy.arange(COUNT))
    cuda.jit(square)[1, COUNT](on_gpu)
    expect("a kernel", on_gpu.copy_to_host().sum, SUM_OF_SQUARES)


def run_onnxruntime() -> None:
    numpy = load("numpy")
    runtime = load("onnxruntime")
    # The wheel's own sample multiplies its 3 x 2 input by 1, ..., 6.
    model = load("onnxruntime.datasets").get_example("mul_1.onnx")
    report("step", "starting the CUDA provider")
    getattr(runtime, "preload_dlls", lambda: None)()
    session = runtime.InferenceSession(model, providers=["CUDAExecutionProvider"])
    if session.get_providers()[0] != "CUDAExecutionProvider":
        raise RuntimeError("ONNX Runtime fell back on the CPU")
    session.disable_fallback()
    expect("a kernel", lambda: session.run(None, {"X": numpy.ones((3, 2), "float32")})[0].sum(), 21)


def square_with_triton(values: "Any") -> None:
    places = values + tl.arange(0, 256)
    tl.store(places, tl.load(places) * tl.load(places))


def run_triton() -> None:
    global tl
    torch = load("torch")
    triton = load("triton")
    tl = load("triton.language")
    report("step", "a kernel")
    values = torch.tensor(range(COUNT)).cuda()
    square_with_triton.__annotations__.clear()
    kernel = triton.jit(square_with_triton)
    if type(kernel).__name__ == "InterpretedFunction":
        raise RuntimeError("Triton interprets kernels on the CPU")
    kernel[(1,)](values)
    expect("a kernel", values.cpu().sum, SUM_OF_SQUARES)


def run_vllm() -> None:
    torch = load("torch")
    operations = load("vllm._custom_ops")
    report("step", "a kernel")
    values = torch.full((1, COUNT), 3.0, dtype=torch.float16, device="cuda")
    result = torch.empty_like(values)
    operations.rms_norm(result, values, torch.ones_like(values[0]), 1e-6)
    expect("a kernel", result.sum, COUNT)


OPERATIONS = {
    "torch": run_torch,
    "jax": run_jax,
    "tensorflow": run_tensorflow,
    "cupy": run_cupy,
    "pycuda": run_pycuda,
    "numba": run_numba,
    "onnxruntime-gpu": run_onnxruntime,
    "triton": run_triton,
    "vllm": run_vllm,
}

if __name__ == "__main__":
    try:
        OPERATIONS[sys.argv[1]]()
    except Exception as error:  # noqa: BLE001
        report("error", f"{type(error).__name__}: {error}")
    else:
        report("passed", "yes")
