// Prints what HIP's headers say of everything that the bindings assume. FUNCTIONS is a list such as F(hipInit) F(hipFree).

#define __HIP_PLATFORM_AMD__
#define __HIP_DISABLE_CPP_FUNCTIONS__ // These would overload the C functions.
#include <cstddef>
#include <cstdio>
#include <hip/hip_runtime_api.h>
#include <type_traits>

template <typename T> char letter() {
    static_assert(std::is_pointer_v<T> || std::is_integral_v<T> || std::is_enum_v<T>);
    return std::is_pointer_v<T> ? 'p' : sizeof(T) == 4 ? 'i' : sizeof(T) == 8 ? 'l' : '?';
}

template <typename Result, typename... Parameters> void print(const char *name, Result (*)(Parameters...)) {
    const char parameters[] = {letter<Parameters>()..., 0};
    std::printf("%s %c(%s)\n", name, letter<Result>(), parameters);
}

int main() {
#define F(name) print(#name, static_cast<decltype(&name)>(nullptr));
    FUNCTIONS
    std::printf("success %d, properties %zu, name %zu, target %zu\n", hipSuccess, sizeof(hipDeviceProp_tR0600),
                offsetof(hipDeviceProp_tR0600, name), offsetof(hipDeviceProp_tR0600, gcnArchName));
}
