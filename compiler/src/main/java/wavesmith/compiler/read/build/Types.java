package wavesmith.compiler.read.build;

import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.ir.Type;

/** Makes the types of one module, and refuses those that are malformed or beyond the compiler. */
@SuppressWarnings("ReferenceEquality") // The types that no value can have are told apart by identity.
public final class Types {
    /** The parameters and result of a function type. */
    public record Prototype(Type result, List<Type> parameters, boolean isVariadic) {}

    public static final Type LABEL = placeholder();
    public static final Type METADATA = placeholder();
    public static final Type TOKEN = placeholder();
    public static final Type FUNCTION = placeholder();
    /** An opaque struct, or an aggregate that holds one. */
    public static final Type OPAQUE = placeholder();

    public static final int MAX_ADDRESS_SPACE = (1 << 24) - 1;
    private static final int MAX_INTEGER_BITS = 1 << 16;
    private static final int MAX_DEPTH = 200;
    private static final int MAX_LANES = 1 << 16;
    private static final int MAX_PARTS = 1 << 22;

    private final @Nullable Type[] recentVectors = new Type[64];

    private static Type placeholder() {
        return Type.struct(List.of(), true);
    }

    public static boolean isMetadata(Type type) {
        return type == METADATA;
    }

    static boolean isToken(Type type) {
        return type == TOKEN;
    }

    public static boolean isFunction(Type type) {
        return type == FUNCTION;
    }

    static boolean isOpaque(Type type) {
        return type == OPAQUE;
    }

    /** Whether a value or a variable can have the type. */
    static boolean isSized(Type type) {
        return type.kind() == Type.Kind.STRUCT
                ? type != LABEL && type != METADATA && type != TOKEN && type != FUNCTION && type != OPAQUE
                : !type.isVoid();
    }

    public static Type requireSized(Type type, int location) {
        if (!isSized(type)) {
            throw new Refusal(location, "expected the type of a value, but found " + describe(type));
        }
        return type;
    }

    public static String describe(Type type) {
        if (type == LABEL || type == METADATA || type == TOKEN) {
            return type == LABEL ? "label" : type == TOKEN ? "token" : "metadata";
        }
        return type == FUNCTION ? "a function type" : type == OPAQUE ? "an opaque type" : type.toString();
    }

    /** The type of what a parameter with byval, byref or elementtype points to. */
    public static Type requirePointee(Type parameter, Type pointee, int location) {
        if (!parameter.isPointer()) {
            throw new Refusal(location, "only a pointer can have byval, byref or elementtype");
        }
        if (requireSized(pointee, location).size() > 1 << 24) {
            throw new Refusal(location, "an argument of type " + pointee + " is too large");
        }
        return pointee;
    }

    /** Counts one more level of a type or constant, so that no input can overflow the stack. */
    public static int deeper(int depth, int location) {
        if (depth >= MAX_DEPTH) {
            throw new Refusal(location, "types and constants may be nested at most " + MAX_DEPTH + " deep");
        }
        return depth + 1;
    }

    public static Refusal unsupported(String name, int location) {
        return new Refusal(location, "the type " + name + " is not supported on AMD GPUs");
    }

    public static Type integer(long bits, int location) {
        if (bits < 1 || bits > MAX_INTEGER_BITS) {
            throw new Refusal(location, "an integer type must have 1 to " + MAX_INTEGER_BITS + " bits");
        }
        return Type.integer((int) bits);
    }

    public Type vector(Type element, long lanes, int location) {
        int slot = (int) (lanes * 5 + element.bits() / 8 + (element.isInteger() ? 32 : 0)) & 63;
        Type recent = recentVectors[slot];
        if (recent != null && recent.count() == lanes && recent.scalar() == element) {
            return recent;
        }
        if (!element.isInteger() && !element.isFloatingPoint() && !element.isPointer()) {
            throw new Refusal(location, "a vector cannot hold " + describe(element));
        }
        if (lanes < 1 || lanes > MAX_LANES || lanes * element.bits() > 1 << 24) {
            throw new Refusal(location, "a vector must have 1 to " + MAX_LANES + " elements and at most 2 MiB");
        }
        Type vector = Type.vector(element, (int) lanes);
        recentVectors[slot] = vector;
        return vector;
    }

    public static Type array(Type element, long count, int location) {
        try {
            return element == OPAQUE ? OPAQUE : Type.array(requireSized(element, location), count);
        } catch (ArithmeticException overflow) {
            throw tooLarge(location);
        }
    }

    public static Type struct(List<Type> fields, boolean isPacked, int location) {
        for (Type field : fields) {
            if (field == OPAQUE) {
                return OPAQUE;
            }
            requireSized(field, location);
        }
        try {
            Type struct = Type.struct(fields, isPacked);
            if (struct.parts() > MAX_PARTS) {
                throw new Refusal(
                        location,
                        "a struct may have at most " + MAX_PARTS + " fields, counting those of the structs in it");
            }
            return struct;
        } catch (ArithmeticException overflow) {
            throw tooLarge(location);
        }
    }

    private static Refusal tooLarge(int location) {
        return new Refusal(location, "the size of this type does not fit in 64 bits");
    }

    public static Type target(String name, int location) {
        if (!name.equals("amdgcn.named.barrier")) {
            throw unsupported("target(...)", location);
        }
        return Type.NAMED_BARRIER;
    }
}
