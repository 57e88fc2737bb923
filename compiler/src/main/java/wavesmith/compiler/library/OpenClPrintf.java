package wavesmith.compiler.library;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Detail;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Parameter;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.ir.Variable;

/**
 * Lowers OpenCL's {@code printf}, which is still a call in IR that LLVM's optimizer has not seen. The format goes into the
 * metadata, as "amdhsa.printf" in AMDGPUUsage describes. The call takes room in a buffer from the device libraries, and
 * leaves there the format's number and the arguments, for the runtime to print.
 */
public final class OpenClPrintf {
    private static final String ALLOCATOR = "__printf_alloc";
    private static final Type BUFFER = Type.pointer(AddressSpace.GLOBAL);
    private static final Detail.CallSite ALLOCATION =
            new Detail.CallSite(List.of(Parameter.of(Type.I32)), Parameter.of(BUFFER), 1);
    private static final Pattern CONVERSION = Pattern.compile("%%|%[^%cdieEfFgGaAosuxXp]*+([^%])");

    /** How the runtime tells an empty string from a null pointer. */
    private static final int EMPTY_STRING = 0xffffff00;

    /** A record holds the characters of a string, so OpenCL defines only literals. This is printed for any other. */
    private static final String NO_LITERAL = "(not a literal)";

    private final Node call;
    private final Builder builder;
    private final List<Node> fields = new ArrayList<>();

    private OpenClPrintf(Function function, Node call) {
        this.call = call;
        this.builder = new Builder(function);
        builder.setLocation(call.location());
        builder.before(call);
    }

    public static void run(Program program) {
        for (Function function : program.functions()) {
            if (function.name().equals("printf") && isOpenCls(function)) {
                lowerCalls(program, function);
                return;
            }
        }
    }

    /** That of a C library has a flat pointer to its format. */
    private static boolean isOpenCls(Function printf) {
        return !printf.isDefined()
                && printf.parameters().size() == 1
                && printf.parameters().getFirst().type().equals(Type.pointer(AddressSpace.CONSTANT));
    }

    private static void lowerCalls(Program program, Function printf) {
        Function allocator = allocator(program, printf.location());
        for (Function function : program.definitions()) {
            List<OpenClPrintf> calls = new ArrayList<>();
            for (Block block : function.blocks()) {
                for (Node node = block.first(); node != null; node = node.next()) {
                    if (node.is(Op.CALL)
                            && node.arg(0).detail() == printf
                            && node.argCount() > 1
                            && node.type().equals(Type.I32)) {
                        calls.add(new OpenClPrintf(function, node));
                    }
                }
            }
            calls.forEach(call -> call.describe(program.printfFormats()));
            // From the last on, each split moves only what lies before the next call.
            calls.reversed().forEach(call -> call.write(allocator));
        }
    }

    private static Function allocator(Program program, int location) {
        for (Function function : program.functions()) {
            if (function.name().equals(ALLOCATOR)) {
                return function;
            }
        }
        Function allocator = new Function(ALLOCATOR, location, program.target());
        allocator.declare(false, ALLOCATION.parameters(), ALLOCATION.result(), false);
        program.functions().add(allocator);
        return allocator;
    }

    /** Chooses the fields of the record, and lists its format. */
    private void describe(List<String> formats) {
        byte[] text = literal(call.arg(1));
        if (text == null) {
            throw new Refusal(call.location(), "OpenCL's printf needs a string literal as its format");
        }
        String format = new String(text, UTF_8);
        List<String> kinds = CONVERSION
                .matcher(format)
                .results()
                .filter(conversion -> conversion.start(1) >= 0)
                .map(conversion -> conversion.group(1))
                .limit(call.argCount() - 2)
                .toList();
        StringBuilder entry = new StringBuilder((formats.size() + 1) + ":" + kinds.size() + ":");
        fields.add(builder.i32(formats.size() + 1));
        for (int i = 0; i < kinds.size(); i++) {
            List<Node> added = fieldsOf(call.arg(2 + i), kinds.get(i));
            entry.append(bytes(added)).append(':');
            fields.addAll(added);
        }
        for (int i = 0; i < format.length(); i++) {
            int escape = ":\u0007\b\f\n\r\u000b".indexOf(format.charAt(i));
            entry.append(
                    escape < 0 ? format.substring(i, i + 1) : escape == 0 ? "\\72" : "\\" + ":abfnrv".charAt(escape));
        }
        formats.add(entry.toString());
    }

    /** A record has whole dwords. */
    private List<Node> fieldsOf(Node argument, String kind) {
        Type type = argument.type();
        if (kind.equals("s") && type.isPointer()) {
            return words(Objects.requireNonNullElse(literal(argument), NO_LITERAL.getBytes(UTF_8)));
        } else if (type.isAggregate()) {
            throw new Refusal(call.location(), "printf cannot print " + type);
        } else if (type.size() % Integer.BYTES == 0) {
            return List.of(argument);
        }
        boolean isFloat = type.scalar().isFloatingPoint();
        Type element = isFloat
                ? Type.FLOAT
                : Type.integer((int) Type.alignUp(type.scalar().bits(), Integer.SIZE));
        Op widening = isFloat ? Op.FPEXT : "ouxX".contains(kind) ? Op.ZEXT : Op.SEXT;
        return List.of(
                builder.add(widening, type.isVector() ? Type.vector(element, type.lanes()) : element, 0, argument));
    }

    private List<Node> words(byte[] text) {
        if (text.length == 0) {
            return List.of(builder.i32(EMPTY_STRING));
        }
        ByteBuffer padded = ByteBuffer.wrap(Arrays.copyOf(text, (text.length / Integer.BYTES + 1) * Integer.BYTES))
                .order(ByteOrder.LITTLE_ENDIAN);
        List<Node> words = new ArrayList<>();
        while (padded.hasRemaining()) {
            words.add(builder.i32(padded.getInt()));
        }
        return words;
    }

    /** The bytes of a constant string before its end, or null. A null or undefined pointer has none. */
    private static byte @Nullable [] literal(Node address) {
        if (address.is(Op.ADDRSPACECAST)) {
            return literal(address.arg(0));
        } else if (address.is(Op.UNDEF) || address.isConstant(0)) {
            return new byte[0];
        }
        if (!(address.is(Op.GLOBAL)
                && address.detail() instanceof Variable text
                && text.isDefined()
                && text.isConstant())) {
            return null;
        }
        byte[] contents = text.contents();
        int start = Math.clamp(address.immediate(), 0, contents.length);
        int end = start;
        while (end < contents.length && contents[end] != 0) {
            end++;
        }
        return Arrays.copyOfRange(contents, start, end);
    }

    private static long bytes(List<Node> values) {
        return values.stream().mapToLong(value -> value.type().size()).sum();
    }

    /** The call gives -1 if the buffer is full, and else 0. */
    private void write(Function allocator) {
        Function function = builder.function();
        Node callee = function.global(Type.pointer(AddressSpace.FLAT), allocator, 0);
        Node room = builder.withDetail(Op.CALL, BUFFER, ALLOCATION, callee, builder.i32(bytes(fields)));
        Node isFull = builder.compare(Op.ICMP, Predicate.EQ, room, function.constant(BUFFER, 0));
        Node result = builder.add(Op.SEXT, Type.I32, 0, isFull);
        Block head = call.block();
        Block tail = head.splitBefore(call);
        Block stores = function.newBlock();
        call.replaceWith(result);
        builder.atEnd(head);
        builder.branch(isFull, tail, stores);
        builder.atEnd(stores);
        long offset = 0;
        for (Node field : fields) {
            Access access = Access.plain(AddressSpace.GLOBAL, (int) field.type().storeSize(), Integer.BYTES);
            Node address = builder.add(Op.PTRADD, BUFFER, 0, room, builder.i64(offset));
            builder.withDetail(Op.STORE, Type.VOID, access, address, field.current());
            offset += field.type().size();
        }
        builder.jump(tail);
    }
}
