"""Attention: FlashAttention's forward and backward passes, and vLLM's over a paged cache."""

from bench.production.borrowing import borrowed
from bench.production.tensors import RANDOM, is_cdna, large, noise, strides, table, tuned, zeros
from bench.triton_case import Arguments, Case

FLASH = "flash_attn/flash_attn_triton_amd"


def flash_forward(target: str) -> Case:
    kind, m, n = ("bf16", 128, 64) if is_cdna(target) else ("fp16", 32, 32)
    args: Arguments = {"Q": noise(kind, m * 128), "K": noise(kind, 500 * 128), "V": noise(kind, 500 * 128)}
    args |= {"Out": zeros(kind, m * 128), "LSE": zeros("fp32", m), "cu_seqlens_q": table([0, m])}
    args |= {"cu_seqlens_k": table([0, 500]), "SM_SCALE": 0.35, "dropout_p": 0.0, "philox_seed": 0}
    args |= {"philox_offset_base": 0, "HQ": 32, "HK": 8, "ACTUAL_BLOCK_DMODEL": 128, "BLOCK_DMODEL": 128}
    args |= {"MAX_SEQLENS_Q": 4096, "MAX_SEQLENS_K": 4096, "IS_VARLEN": True, "IS_CAUSAL": True, "BLOCK_M": m}
    args |= {"BLOCK_N": n, "USE_EXP2": True}
    args |= strides("stride_{}", "qm kn vk om", 128) | strides("stride_{}", "qk kk vn on lse_m", 1)
    kernel = borrowed("attn_fwd", f"{FLASH}/utils.py", f"{FLASH}/fwd_prefill.py")
    return Case("flash-forward", kernel, args, tuned(4, 1, 2) if is_cdna(target) else tuned(2, 1, 2))


def flash_backward(target: str) -> Case:
    kind, depth, block = ("bf16", 128, 128) if is_cdna(target) else ("fp16", 64, 64)
    args: Arguments = {name: noise(kind, 256 * depth) for name in ("Q", "K", "V", "DO")}
    args |= {name: zeros(kind, 256 * depth) for name in ("DQ", "DK", "DV")}
    args |= {"M": noise("fp32", 256, 4, 5), "Delta": noise("fp32", 256), "sm_scale": 0.088, "dropout_p": 0.0}
    args |= {"philox_seed": 0, "philox_offset_base": 0, "HQ": 32, "HK": 32, "max_seqlen_q": 256, "max_seqlen_k": 256}
    args |= {"BLOCK_M1": 32, "BLOCK_N1": block, "BLOCK_M2": block, "BLOCK_N2": 32, "BLK_SLICE_FACTOR": 2}
    args |= {"HEAD_DIM": depth, "ACTUAL_HEAD_DIM": depth, "USE_EXP2": True}
    args |= strides("stride_{}", "qm kn vn dqm dkn dom", depth) | strides("stride_{}", "qk kk vk dqk dkk dok deltam", 1)
    kernel = borrowed("bwd_kernel_causal", f"{FLASH}/utils.py", f"{FLASH}/bwd_prefill_onekernel.py")
    return Case("flash-backward", kernel, args, tuned(4, 1, 1, 16), grid=(2,))


def unified_attention() -> Case:
    args: Arguments = {name: large(noise("bf16", 256 * 128)) for name in ("key_cache_ptr", "value_cache_ptr")}
    args |= {"output_ptr": zeros("bf16", 4 * 512), "query_ptr": noise("bf16", 4 * 512), "seq_lens_ptr": table([250, 9])}
    args |= {"num_seqs": 2, "block_tables_ptr": table(RANDOM.permutation(16)), "query_start_len_ptr": table([0, 4, 5])}
    args |= {"scale": 0.35, "softcap": 0.0, "num_query_heads": 32, "num_queries_per_kv": 4, "BLOCK_SIZE": 16}
    args |= {"HEAD_SIZE": 128, "HEAD_SIZE_PADDED": 128, "BLOCK_Q": 4, "BLOCK_M": 16}
    args |= strides("{}_stride_0", "query output", 512) | strides("{}_stride_1", "query output", 128)
    for axis, stride in enumerate((16 * 128, 128, 128, 1)):
        args |= strides(f"stride_{{}}_cache_{axis}", "k v", stride)
    kernel = borrowed("kernel_unified_attention_2d", "vllm/attention/ops/triton_unified_attention.py")
    return Case("unified-attention", kernel, args, tuned(4, 2))


def latent_decode() -> Case:
    args: Arguments = {"Q": noise("bf16", 16 * 576), "K_Buffer": large(noise("bf16", 128 * 576))}
    args |= {"Att_Out": zeros("fp32", 16 * 513), "V_Buffer": large(noise("bf16", 128 * 576)), "sm_scale": 0.15}
    args |= {"Req_to_tokens": table(RANDOM.permutation(8)), "B_Seqlen": table([490]), "kv_group_num": 16}
    args |= {"q_head_num": 16, "BLOCK_DMODEL": 512, "BLOCK_DPE": 64, "BLOCK_DV": 512, "BLOCK_N": 16, "BLOCK_H": 16}
    args |= {"NUM_KV_SPLITS": 4, "PAGE_SIZE": 16, "logit_cap": 0.0, "Lk": 576, "Lv": 512}
    args |= strides("stride_{}", "qh buf_kbs buf_vbs", 576) | strides("stride_mid_{}", "oh os", 513)
    kernel = borrowed("_fwd_grouped_kernel_stage1", "vllm/attention/ops/triton_decode_attention.py")
    return Case("latent-decode", kernel, args, tuned(4, 1, 1, 16, 2))


def cases(target: str) -> list[Case]:
    return [flash_forward(target), flash_backward(target), unified_attention(), latent_decode()]
