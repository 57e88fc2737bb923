package wavesmith.compiler.legalize.intrinsics;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Detail;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.legalize.operations.SizedBuilder;
import wavesmith.compiler.legalize.operations.Value;
import wavesmith.compiler.legalize.operations.Values;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Slot;

/** One call of an intrinsic: checks it against what the intrinsic takes, and gives its operands in sized form. */
final class IntrinsicCall {
    private final SizedBuilder code;
    private final Values values;
    private final Node node;
    private final Function callee;
    private @Nullable Type overloaded;

    IntrinsicCall(SizedBuilder code, Values values, Node node) {
        this.code = code;
        this.values = values;
        this.node = node;
        this.callee = node.detail(Function.class);
    }

    Node node() {
        return node;
    }

    /** The name without "llvm." and without the types at its end. */
    String name() {
        return callee.intrinsic();
    }

    /** The name as it is spelled, for those intrinsics whose own name ends like a type. */
    String fullName() {
        return callee.name();
    }

    int count() {
        return node.argCount();
    }

    Type type() {
        return node.type();
    }

    /** Whether a load gives a status beside its data. */
    boolean hasStatus() {
        return type().kind() == Type.Kind.STRUCT
                && type().count() == 2
                && type().member(1).equals(Type.I32);
    }

    /** What a load gives, without its status. */
    Type loadedType() {
        return hasStatus() ? type().member(0) : type();
    }

    Type type(int index) {
        return node.arg(index).type();
    }

    // Checks.

    Refusal refusal(String problem) {
        return code.refusal(fullName() + " " + problem);
    }

    Refusal unknown() {
        return refusal("is not a supported intrinsic");
    }

    Refusal malformed() {
        return refusal("is declared with the wrong operands or result");
    }

    Refusal absent() {
        return new Refusal(
                code.location(),
                fullName() + " needs an instruction that " + code.target() + " does not have",
                "compile for a target that has it; 'wavesmith targets' lists them");
    }

    void check(boolean isWellFormed) {
        if (!isWellFormed) {
            throw malformed();
        }
    }

    /** An argument's 16-bit elements, each in a dword of its own. */
    Node unpackedHalves(int index) {
        Node[] halves = elements(index).clone();
        Arrays.setAll(halves, i -> code.zeroExtend(halves[i], 16));
        return code.tuple(halves);
    }

    /** Gives the opcode back if the target has it. */
    int require(int opcodeId) {
        if (!code.offers(opcodeId)) {
            throw absent();
        }
        return opcodeId;
    }

    /**
     * Checks the types. A shape has a letter for the result, or for each field of a struct, then a colon and a letter
     * for each operand:
     *
     * <ul>
     *   <li>{@code T} is the overloaded type, a scalar or a vector; with {@code F}, {@code I} or {@code P} its elements
     *       are floats, integers or pointers, and with {@code f} it is a half, float or double.
     *   <li>{@code N}, {@code G}, {@code A} and {@code B} are integers, floats, pointers and bools, one for each element of the overloaded type.
     *   <li>{@code b c h w d q o} have 1, 8, 16, 32, 64, 128 and 256 bits.
     *   <li>{@code n} is an integer, {@code #} a constant one, {@code p} a pointer, {@code m} metadata, and {@code *} anything.
     * </ul>
     */
    void expect(String shape) {
        int colon = shape.indexOf(':');
        if (count() != shape.length() - colon - 1) {
            throw malformed();
        }
        overloaded = null;
        for (int i = 0; i < count(); i++) {
            char letter = shape.charAt(colon + 1 + i);
            if (!matches(letter, type(i))) {
                throw malformed();
            }
            if (letter == '#') {
                immediate(i);
            }
        }
        if (!matchesResult(shape, colon)) {
            throw malformed();
        }
    }

    private boolean matchesResult(String shape, int fields) {
        Type result = type();
        if (fields <= 1) {
            return fields == 0 ? result.isVoid() : matches(shape.charAt(0), result);
        }
        boolean fits = result.kind() == Type.Kind.STRUCT && result.count() == fields;
        for (int i = 0; fits && i < fields; i++) {
            fits = matches(shape.charAt(i), result.member(i));
        }
        return fits;
    }

    private boolean matches(char letter, Type type) {
        return switch (letter) {
            case 'T' -> type.bits() > 0 && isOverloaded(type);
            case 'F' -> type.scalar().isFloatingPoint() && isOverloaded(type);
            case 'I' -> type.scalar().isInteger() && isOverloaded(type);
            case 'P' -> type.scalar().isPointer() && isOverloaded(type);
            case 'f' -> type.isFloatingPoint() && type.kind() != Type.Kind.BFLOAT && isOverloaded(type);
            case 'N' -> type.scalar().isInteger() && hasSameLanes(type);
            case 'G' -> type.scalar().isFloatingPoint() && hasSameLanes(type);
            case 'A' -> type.scalar().isPointer() && hasSameLanes(type);
            case 'B' -> type.scalar().isBool() && hasSameLanes(type);
            case 'b' -> type.isBool();
            case 'c' -> type.bits() == 8;
            case 'h' -> type.bits() == 16;
            case 'w' -> type.bits() == 32;
            case 'd' -> type.bits() == 64;
            case 'q' -> type.bits() == 128;
            case 'o' -> type.bits() == 256;
            case 'n', '#' -> type.isInteger();
            case 'm' -> type.isVoid();
            case 'p' -> type.isPointer();
            default -> true;
        };
    }

    private boolean isOverloaded(Type type) {
        if (overloaded == null) {
            overloaded = type;
        }
        return overloaded.equals(type);
    }

    private boolean hasSameLanes(Type type) {
        return overloaded != null && overloaded.isVector() == type.isVector() && overloaded.lanes() == type.lanes();
    }

    // Operands.

    Node argument(int index) {
        return values.whole(node.arg(index));
    }

    /** An operand that goes into a slot of an instruction as it is. */
    Node source(int index, Slot slot) {
        if (!fits(type(index), slot)) {
            throw malformed();
        }
        return argument(index);
    }

    static boolean fits(Type type, Slot slot) {
        boolean isWhole = type.bits() == 32 * slot.dwords();
        return !slot.type().isHalf()
                ? isWhole
                : type.bits() == 16 || (isWhole && !slot.type().isFloat() && type.isInteger());
    }

    Node[] arguments() {
        Node[] arguments = new Node[count()];
        for (int i = 0; i < arguments.length; i++) {
            arguments[i] = argument(i);
        }
        return arguments;
    }

    Value value(int index) {
        return values.of(node.arg(index));
    }

    Node[] elements(int index) {
        return values.elements(value(index));
    }

    Node[] words(int index) {
        return values.words(value(index));
    }

    long immediate(int index) {
        if (!node.arg(index).isConstant()) {
            throw refusal("needs a constant as its operand " + (index + 1));
        }
        return node.arg(index).immediate();
    }

    /** The string of a metadata operand; empty if there is no such operand. */
    String text(int index) {
        return index < count() && node.arg(index).detail() instanceof Detail.Text text ? text.value() : "";
    }

    /** A constant operand in its field of the {@link Modifiers}. */
    long field(int index, long field) {
        long value = immediate(index);
        if (value >>> Long.bitCount(field) != 0) {
            throw refusal("cannot take " + value + " as its operand " + (index + 1));
        }
        return Modifiers.of(field, (int) value);
    }

    /** The alignment that the call gives for a pointer operand. */
    int alignment(int index) {
        return 1 << Math.min(30, (int) (node.immediate() >>> (8 * index)) & 0xff);
    }

    // Results.

    void give(Node whole) {
        values.define(node, whole);
    }

    void give(Value value) {
        values.define(node, value);
    }

    void giveElements(Node... elements) {
        give(values.fromElements(type(), elements));
    }

    void giveWords(Node... words) {
        give(values.fromWords(type(), words));
    }

    void givePair(Node first, Node second) {
        give(values.fromMembers(
                type(), values.fromWhole(type().member(0), first), values.fromWhole(type().member(1), second)));
    }
}
