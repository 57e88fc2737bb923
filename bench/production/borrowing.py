"""Takes Triton kernels out of vLLM and FlashAttention without importing them, which would need PyTorch."""

import ast
from types import SimpleNamespace
from typing import Any

import triton
import triton.language as tl
from triton.language.extra import libdevice

from bench.conda import site_packages

# The conda-forge package and version of each Python package.
PACKAGES = {"vllm": ("vllm", "0.10.2"), "flash_attn": ("flash-attn", "2.8.3")}
LAYERS = "vllm/model_executor/layers"
# What the kernels use of their files' other definitions.
GLOBALS = {
    "__name__": "borrowed",
    "triton": triton,
    "tl": tl,
    "exp": tl.exp,
    "round_f32": libdevice.round,
    "float8_info": SimpleNamespace(min=None, max=None),  # only as defaults of parameters that stay unused
    "tl_DROPOUT_USE_PYTORCH": tl.constexpr(False),
    "tl_DROPOUT_DUMP": tl.constexpr(False),
}


def borrowed(name: str, *files: str) -> triton.JITFunction:
    """Defines only the files' Triton functions, without autotuning. Of two with one name, ROCm's is the first."""
    scope: dict[str, Any] = dict(GLOBALS)
    for file in files:
        path = site_packages(*PACKAGES[file.partition("/")[0]]) / file
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.FunctionDef) and node.name not in scope:
                node.decorator_list = [each for each in node.decorator_list if "triton.jit" in ast.unparse(each)]
                if node.decorator_list:
                    exec(compile(ast.Module([node], []), path, "exec"), scope)
    return scope[name]
