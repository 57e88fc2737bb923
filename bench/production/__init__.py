"""The suites of production kernels: serving, ggml and libraries."""
