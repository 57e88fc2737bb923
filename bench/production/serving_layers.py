"""Other layers of vLLM and FlashAttention: a state-space scan, quantization and cross entropy."""

from bench.production.borrowing import LAYERS, borrowed
from bench.production.tensors import RANDOM, fp8, noise, strides, table, tuned, zeros
from bench.triton_case import Arguments, Case


def mamba_scan() -> Case:
    args: Arguments = {name: noise("bf16", 256 * 64) for name in ("x_ptr", "z_ptr")}
    args |= {"cb_ptr": noise("fp32", 256 * 256), "out_ptr": zeros("bf16", 256 * 64)}
    args |= {"out_x_ptr": zeros("bf16", 256 * 64), "dt_ptr": noise("fp32", 256, 0, 0.1)}
    args |= {"dA_cumsum_ptr": table(-RANDOM.uniform(0, 0.05, 256).cumsum(), "fp32"), "C_ptr": noise("bf16", 256 * 128)}
    args |= {"states_ptr": noise("bf16", 64 * 128, -0.1, 0.1), "D_ptr": noise("fp32", 1), "chunk_size": 256, "hdim": 64}
    args |= {"dstate": 128, "batch": 1, "seqlen": 250, "nheads_ngroups_ratio": 16, "stride_cb_csize_m": 256}
    args |= {"stride_C_seqlen": 128, "stride_states_hdim": 128, "IS_CAUSAL": True, "HAS_D": True, "HAS_Z": True}
    args |= {"IS_TRITON_22": True, "BLOCK_SIZE_M": 64, "BLOCK_SIZE_N": 64, "BLOCK_SIZE_K": 32, "BLOCK_SIZE_DSTATE": 128}
    args |= strides("stride_{}_seqlen", "x z out", 64)
    args |= strides("stride_{}_hdim", "x z out", 1)
    args |= strides("stride_{}", "cb_csize_k dt_csize dA_cs_csize C_dstate states_dstate D_head", 1)
    kernel = borrowed("_chunk_scan_fwd_kernel", f"{LAYERS}/mamba/ops/ssd_chunk_scan.py")
    return Case("mamba-scan", kernel, args, tuned(4, 2), grid=(4,))


def quantize_fp8(target: str) -> Case:
    kind, largest = fp8(target)
    args: Arguments = {"input_ptr": noise("bf16", 24 * 4096, -4, 4), "y_q_ptr": zeros(kind, 24 * 2048)}
    args |= {"y_s_ptr": zeros("fp32", 24), "counts_ptr": table([24]), "H": 2048, "GROUP_SIZE": 128, "stride_i_t": 4096}
    args |= {"stride_yq_t": 2048, "eps": 1e-10, "fp8_min": -largest, "fp8_max": largest, "BLOCK": 128, "NUM_STAGES": 4}
    args |= strides("stride_{}", "i_h yq_h ys_t counts_e", 1)
    kernel = borrowed("_silu_mul_fp8_quant_deep_gemm", f"{LAYERS}/fused_moe/batched_deep_gemm_moe.py")
    return Case("silu-quantise-fp8", kernel, args, tuned(1, 2))


def quantize_int8() -> Case:
    # The outlier makes each product exact, so that fusion cannot move a tie.
    row = [127 / 64, *RANDOM.uniform(-1, 1, 7167)]
    args: Arguments = {"x_ptr": table(row, "bf16"), "xq_ptr": zeros("i8", 7168), "scale_ptr": zeros("fp32", 1)}
    args |= {"N": 7168, "BLOCK": 8192}
    kernel = borrowed("_per_token_quant_int8", f"{LAYERS}/quantization/utils/int8_utils.py")
    return Case("quantise-int8", kernel, args, tuned(8, 1))


def cross_entropy() -> Case:
    args: Arguments = {name: zeros("fp32", 1) for name in ("loss_ptr", "lse_ptr", "z_loss_ptr")}
    args |= {"logits_ptr": noise("bf16", 128256, -8, 8), "labels_ptr": table([77], "i64"), "smoothing": 0.1}
    args |= {"logit_scale": 1.0, "lse_square_scale": 1e-4, "ignore_index": -100, "total_classes": 128256}
    args |= {"class_start_idx": 0, "n_cols": 128256, "BLOCK_SIZE": 16384, "HAS_SMOOTHING": True}
    kernel = borrowed("cross_entropy_fwd_kernel", "flash_attn/ops/triton/cross_entropy.py")
    return Case("cross-entropy", kernel, args, tuned(16, 2))
