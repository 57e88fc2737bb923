/* What the processor can do. The image asks at its start, and again to choose among versions of the JDK's routines. */
#include <stddef.h>

#include "amd64cpufeatures.h"

/* Features that are left out count as absent, and the image then keeps to its plainer code. */
void determineCPUFeatures(CPUFeatures *has) {
    __builtin_cpu_init();
    has->fCX8 = has->fCMOV = has->fFXSR = has->fMMX = has->fSSE = has->fSSE2 = 1;
    has->fSSE3 = !!__builtin_cpu_supports("sse3");
    has->fSSSE3 = !!__builtin_cpu_supports("ssse3");
    has->fSSE4_1 = !!__builtin_cpu_supports("sse4.1");
    has->fSSE4_2 = !!__builtin_cpu_supports("sse4.2");
    has->fPOPCNT = !!__builtin_cpu_supports("popcnt");
    has->fLZCNT = !!__builtin_cpu_supports("lzcnt");
    has->fAVX = !!__builtin_cpu_supports("avx");
    has->fAVX2 = !!__builtin_cpu_supports("avx2");
    has->fBMI1 = !!__builtin_cpu_supports("bmi");
    has->fBMI2 = !!__builtin_cpu_supports("bmi2");
    has->fFMA = !!__builtin_cpu_supports("fma");
    has->fF16C = !!__builtin_cpu_supports("f16c");
}

/* The mask is a CPUFeatures with every bit inverted, of those that the image was compiled for. Nonzero if one is missing. */
int checkCPUFeatures(const unsigned char *mask) {
    CPUFeatures has = {0};
    determineCPUFeatures(&has);
    for (size_t i = 0; i < sizeof has; i++) {
        if (!(mask[i] & 1) && !((const char *) &has)[i]) {
            return 1;
        }
    }
    return 0;
}
