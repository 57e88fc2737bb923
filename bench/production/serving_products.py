"""Matrix products: plain ones, and vLLM's for quantized weights, adapters and mixtures of experts."""

from collections.abc import Iterator

import triton.language as tl

from bench.production.borrowing import LAYERS, borrowed
from bench.production.product_kernels import gemm, microscaled_gemm
from bench.production.tensors import RANDOM, fp8, is_cdna, noise, table, tuned, zeros
from bench.triton_case import Arguments, Case

STEPS = 8  # of a matrix product's loop


def product(kind: str, m: int, n: int, k: int, result: str = "bf16") -> Arguments:
    """The arguments for one tile of activations times transposed weights, under the names that most kernels use."""
    depth = STEPS * k
    bounds = {"i8": (-128, 128), "u8": (0, 256)}.get(kind, (-1, 1))
    args: Arguments = {"a_ptr": noise(kind, m * depth, *bounds), "b_ptr": noise(kind, n * depth, *bounds)}
    args |= {"c_ptr": zeros(result, m * n), "M": m, "N": n, "K": depth, "stride_am": depth, "stride_ak": 1}
    args |= {"stride_bk": 1, "stride_bn": depth, "stride_cm": n, "stride_cn": 1, "BLOCK_SIZE_M": m, "BLOCK_SIZE_N": n}
    args |= {"BLOCK_SIZE_K": k, "GROUP_SIZE_M": 4}
    return args


def microscaled(kind: str, form: str, per_scale: int, m: int, n: int) -> Arguments:
    scales = STEPS * 128 // per_scale
    args = product(kind, m, n, 128)
    args |= {"a_scales": noise("u8", m * scales, 124, 129), "b_scales": noise("u8", n * scales, 124, 129)}
    args |= {"stride_scales": scales, "FORMAT": form, "PER_SCALE": per_scale}
    return args


def plain(target: str) -> Iterator[Case]:
    if is_cdna(target):
        environment = {"TRITON_HIP_USE_ASYNC_COPY": "1"} if target == "gfx950" else {}
        args = product("bf16", 256, 256, 64)
        yield Case("gemm-256x256-8-warps", gemm, args, tuned(8, 2, 2, 16), environment=environment)
        yield Case("gemm-256x256-4-warps", gemm, product("fp16", 256, 256, 64, "fp16"), tuned(4, 2, 1, 16))
    else:
        yield Case("gemm-128x128", gemm, product("fp16", 128, 128, 64, "fp16"), tuned(8, 2, 2))
    if target == "gfx950":
        yield Case("gemm-mxfp4", microscaled_gemm, microscaled("u8", "e2m1", 16, 256, 256), tuned(8, 2, 2, 32))
        yield Case(
            "gemm-mxfp8", microscaled_gemm, microscaled(fp8(target)[0], "e4m3", 32, 128, 128), tuned(4, 2, 2, 16)
        )


def block_scaled(target: str) -> Case:
    m, kind = 128 if is_cdna(target) else 64, "int8" if target == "gfx1100" else "fp8"
    args = product("i8" if kind == "int8" else fp8(target)[0], m, 128, 128)
    args |= {"A": args["a_ptr"], "B": args["b_ptr"], "C": args["c_ptr"], "As": noise("fp32", m * STEPS, 0.5, 1.5)}
    args |= {"Bs": noise("fp32", STEPS, 0.5, 1.5), "group_n": 128, "group_k": 128, "stride_As_m": STEPS}
    args |= {"stride_As_k": 1, "stride_Bs_k": 1, "stride_Bs_n": STEPS}
    kernel = borrowed(f"_w8a8_block_{kind}_matmul", f"{LAYERS}/quantization/utils/{kind}_utils.py")
    return Case(f"gemm-block-{kind}", kernel, args, tuned(4, 2, 0, 16))


def awq() -> Case:
    depth, words = 1024, (-(2**31), 2**31 - 1)
    args: Arguments = {"a_ptr": noise("fp16", 32 * depth), "b_ptr": noise("i32", depth * 16, *words)}
    args |= {"c_ptr": zeros("fp16", 32 * 128), "zeros_ptr": noise("i32", depth // 128 * 16, *words)}
    args |= {"scales_ptr": noise("fp16", depth, 0.01, 0.1), "M": 32, "N": 128, "K": depth, "group_size": 128}
    args |= {"BLOCK_SIZE_M": 32, "BLOCK_SIZE_N": 32, "BLOCK_SIZE_K": 32, "SPLIT_K": 4}
    return Case("gemm-awq", borrowed("awq_gemm_kernel", f"{LAYERS}/quantization/awq_triton.py"), args, tuned(4, 2))


def lora() -> Case:
    kernel = borrowed(
        "_lora_expand_kernel", "vllm/lora/ops/triton_ops/kernel_utils.py", "vllm/lora/ops/triton_ops/lora_expand_op.py"
    )
    args: Arguments = {"input_ptr": noise("fp32", 64 * 64), "lora_ptr": noise("bf16", 128 * 64)}
    args |= {"out_ptr": noise("bf16", 64 * 128), "M": 64, "N": 128, "K": 64}
    args |= {"token_indices_sorted_by_lora_ids": table(RANDOM.permutation(64)), "lora_ids": table([0])}
    args |= {"num_tokens_per_lora": table([61]), "lora_token_start_loc": table([0]), "slice_start_loc": 0}
    args |= {"input_d1_stride": 64, "input_d2_stride": 1, "ls_d0_ptr": 128 * 64, "ls_d1_ptr": 64, "ls_d2_ptr": 1}
    args |= {"output_d0_stride": 128, "output_d1_stride": 1, "BLOCK_M": 64, "BLOCK_N": 128, "BLOCK_K": 16}
    args |= {"EVEN_K": True, "ADD_INPUTS": True, "CAST_TYPE": True, "SLICE_NUM": 1, "SAME_STRIDE": True}
    return Case("lora-expand", kernel, args, tuned(4, 2))


def routed(m: int, n: int, k: int) -> Arguments:
    """One tile of a product whose tokens all go to one expert."""
    args = product("bf16", m, n, k)
    args |= {"topk_weights_ptr": noise("fp32", m), "sorted_token_ids_ptr": table(RANDOM.permutation(m))}
    args |= {"expert_ids_ptr": table([0]), "num_tokens_post_padded_ptr": table([m]), "num_valid_tokens": m - 3, "EM": m}
    args |= {"MUL_ROUTED_WEIGHT": True, "top_k": 2, "compute_type": tl.bfloat16, "group_n": 0, "group_k": 0}
    return args


def experts(target: str) -> Iterator[Case]:
    file, groups = f"{LAYERS}/fused_moe/fused_moe.py", STEPS * 64 // 128
    yield Case("moe-bf16", borrowed("fused_moe_kernel", file), routed(128, 128, 64), tuned(8, 2, 0, 16, 2))
    args = routed(64, 64, 64)
    args |= {"b_ptr": noise("u8", 64 * STEPS * 32, 0, 256), "stride_bn": STEPS * 32}
    args |= {"b_scale_ptr": noise("bf16", 64 * groups, 0.01, 0.1), "b_zp_ptr": noise("u8", 32 * groups, 0, 256)}
    args |= {"stride_bsk": 1, "stride_bsn": groups, "stride_bzk": 1, "stride_bzn": groups, "group_size": 128}
    args |= {"block_k_diviable": True, "has_zp": True, "use_int4_w4a16": True}
    # With two stages on gfx1100, LLVM loses the wait for LDS stores before the loop's barrier.
    stages = 1 if target == "gfx1100" else 2
    yield Case("moe-int4", borrowed("fused_moe_kernel_gptq_awq", file), args, tuned(4, stages))
