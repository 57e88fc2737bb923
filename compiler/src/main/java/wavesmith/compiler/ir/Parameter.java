package wavesmith.compiler.ir;

import org.jspecify.annotations.Nullable;

/**
 * A parameter or the result of a function or a call, as the input declares it.
 *
 * @param name empty if it has only a number
 * @param attributes a set of the bits below
 * @param pointee the type named by byval, byref or elementtype
 * @param alignment of the memory that it points to; 0 if not given
 */
public record Parameter(
        String name, Type type, int attributes, @Nullable Type pointee, int alignment) {
    public static final int IN_REGISTER = 1;
    public static final int SIGN_EXTEND = 1 << 1;
    public static final int ZERO_EXTEND = 1 << 2;
    public static final int BY_VALUE = 1 << 3;
    public static final int BY_REFERENCE = 1 << 4;
    public static final int NO_ALIAS = 1 << 5;
    public static final int READ_ONLY = 1 << 6;
    public static final int WRITE_ONLY = 1 << 7;
    public static final int READ_NONE = 1 << 8;
    public static final int NON_NULL = 1 << 9;

    public static Parameter of(Type type) {
        return new Parameter("", type, 0, null, 0);
    }

    public Parameter named(String newName) {
        return new Parameter(newName, type, attributes, pointee, alignment);
    }

    /** Whether it has any of the attributes. */
    public boolean is(int attribute) {
        return (attributes & attribute) != 0;
    }
}
