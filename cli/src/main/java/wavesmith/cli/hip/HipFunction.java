package wavesmith.cli.hip;

/** The C functions of HIP 6 and later that a launch needs. Each returns a {@code hipError_t}, except the last. */
enum HipFunction {
    INIT("hipInit", "i"),
    DEVICE_COUNT("hipGetDeviceCount", "p"),
    DEVICE_PROPERTIES("hipGetDevicePropertiesR0600", "pi"),
    LOAD_MODULE("hipModuleLoadData", "pp"),
    UNLOAD_MODULE("hipModuleUnload", "p"),
    FIND_KERNEL("hipModuleGetFunction", "ppp"),
    ALLOCATE("hipMalloc", "pl"),
    FREE("hipFree", "p"),
    COPY_TO_DEVICE("hipMemcpyHtoD", "ppl"),
    COPY_TO_HOST("hipMemcpyDtoH", "ppl"),
    /** Unlike {@code hipModuleLaunchKernel}, it counts the grid in work items, so the last workgroup may be partial. */
    LAUNCH("hipExtModuleLaunchKernel", "piiiiiilpppppi"),
    SYNCHRONIZE("hipDeviceSynchronize", ""),
    ERROR_NAME("hipGetErrorName", "i");

    final String symbol;
    final String parameters;

    /** Each letter is a parameter: {@code p} a pointer, {@code i} a 32-bit integer, {@code l} a 64-bit one. */
    HipFunction(String symbol, String parameters) {
        this.symbol = symbol;
        this.parameters = parameters;
    }
}
