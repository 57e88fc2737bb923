package wavesmith.compiler.ir;

/** A value that the hardware gives to a kernel, and that a caller passes on to the functions that need it. */
public enum Input implements Detail {
    /** The stack as a buffer, which only other compilers' code uses. No node has this value. */
    STACK_RESOURCE(4),
    DISPATCH_POINTER(2),
    QUEUE_POINTER(2),
    /** Only in kernels. */
    KERNARG_POINTER(2),
    /** Only in callable functions. */
    RETURN_ADDRESS(2),
    IMPLICIT_ARGUMENT_POINTER(2),
    DISPATCH_ID(2),
    WORKGROUP_ID_X(1),
    WORKGROUP_ID_Y(1),
    WORKGROUP_ID_Z(1),
    /** The running kernel's row in the table of LDS addresses. */
    LDS_KERNEL_ID(1),
    WORKITEM_ID_X(1),
    WORKITEM_ID_Y(1),
    WORKITEM_ID_Z(1);

    private final int dwords;

    Input(int dwords) {
        this.dwords = dwords;
    }

    public Type type() {
        return Type.dwords(dwords);
    }

    public boolean isWorkitemId() {
        return compareTo(WORKITEM_ID_X) >= 0;
    }

    public boolean isWorkgroupId() {
        return this == WORKGROUP_ID_X || this == WORKGROUP_ID_Y || this == WORKGROUP_ID_Z;
    }

    /** 0, 1 or 2 for the ids of x, y and z. */
    public int dimension() {
        return switch (this) {
            case WORKGROUP_ID_Y, WORKITEM_ID_Y -> 1;
            case WORKGROUP_ID_Z, WORKITEM_ID_Z -> 2;
            default -> 0;
        };
    }
}
