#pragma OPENCL EXTENSION cl_khr_fp16 : enable

// Built to flush denormals, which it does only in single precision.
kernel void k(global int *p) {
    int bits = p[0];
    p[0] = as_int(as_float(bits) * 0.5f);
    global volatile float *floats = (global volatile float *)p;
    floats[1] = 0.1f;
    floats[2] = -INFINITY;
    floats[3] = __builtin_nanf("5");
    *(global volatile half *)(p + 4) = 0.1f;
    p[5] = as_long(as_double((long)bits) * 0.5);
}
