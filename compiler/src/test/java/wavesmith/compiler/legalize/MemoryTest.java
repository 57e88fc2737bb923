package wavesmith.compiler.legalize;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;
import static wavesmith.compiler.legalize.Shape.integer;

import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.ToIntFunction;
import org.junit.jupiter.api.Test;

/** Each trial works on 64 bytes of its own, which start as {@code %a} and end as the result. */
class MemoryTest {
    private static final Shape AREA = integer(32).times(16);

    /** Ways to reach the area as {@code %p}. */
    private enum Space {
        GLOBAL(1, "%p = getelementptr i8, ptr addrspace(1) %a.at, i32 0"),
        FLAT(0, """
            %q = addrspacecast ptr addrspace(1) %a.at to ptr
            %p = call PTR asm "", "=v,0"(PTR %q)
            """),
        LDS(3, "%p = getelementptr [64 x i8], ptr addrspace(3) @shared, i32 %lane"),
        PRIVATE(5, """
            %q = alloca [64 x i8], align 16, addrspace(5)
            %p = call PTR asm "", "=v,0"(PTR %q)
            """),
        FLAT_TO_PRIVATE(0, """
            %s = alloca [64 x i8], align 16, addrspace(5)
            %q = addrspacecast ptr addrspace(5) %s to ptr
            %p = call PTR asm "", "=v,0"(PTR %q)
            """),
        BUFFER(7, """
            %q = call ptr addrspace(7) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %in, i16 0, i64 -1, i32 822243328)
            %from = ptrtoint ptr addrspace(1) %in to i32
            %to = ptrtoint ptr addrspace(1) %a.at to i32
            %distance = sub i32 %to, %from
            %p = getelementptr i8, ptr addrspace(7) %q, i32 %distance\
            """);

        private final int number;
        private final String text;

        Space(int number, String text) {
            this.number = number;
            this.text = text;
        }
    }

    private final Trials trials = new Trials();

    /** In the text, PTR stands for the pointer's type. */
    private void add(Space space, String text, List<Shape> operands, Trials.Reference reference) {
        String whole = space.text + "\nstore " + AREA + " %a, PTR %p, align 16\n" + text + "\n%r = load volatile "
                + AREA + ", PTR %p, align 16";
        trials.add(whole.replace("PTR", "ptr addrspace(" + space.number + ")"), AREA, operands, reference);
    }

    private static BigInteger get(BigInteger area, int offset, int bits) {
        return area.shiftRight(8 * offset).mod(Shape.power(bits));
    }

    private static BigInteger put(BigInteger area, int offset, int bits, BigInteger value) {
        return area.xor(
                get(area, offset, bits).xor(value.mod(Shape.power(bits))).shiftLeft(8 * offset));
    }

    @Test
    void loadsAndStores() {
        for (Space space : Space.values()) {
            for (Shape shape : List.of(
                    integer(8),
                    integer(24),
                    integer(56),
                    integer(16).times(5),
                    integer(8).times(23),
                    integer(64).times(3))) {
                int offset = shape.bits() % 16 == 0 ? 4 : 1;
                String text = "%x = getelementptr i8, PTR %p, i32 " + offset + "\n%v = load volatile " + shape
                        + ", PTR %x, align " + offset + "\n%y = getelementptr i8, PTR %x, i32 32\nstore " + shape
                        + " %v, PTR %y, align " + offset;
                add(
                        space,
                        text,
                        List.of(AREA),
                        x -> put(x[0], offset + 32, shape.totalBits(), get(x[0], offset, shape.totalBits())));
            }
        }
        trials.runInTurn();
    }

    @Test
    void blockTransfers() {
        Shape length = integer(5);
        for (Space space : List.of(Space.GLOBAL, Space.LDS, Space.FLAT_TO_PRIVATE)) {
            for (String size : List.of("%n", "23")) {
                String start = """
                    %n = zext i5 %b to i64
                    %o = zext i5 %c to i32
                    %x = getelementptr i8, PTR %p, i32 %o
                    %y = getelementptr i8, PTR %p, i32 16
                    """;
                List<Shape> operands = List.of(AREA, length, length);
                ToIntFunction<BigInteger> bits = given -> 8 * (size.equals("23") ? 23 : given.intValue());
                add(
                        space,
                        start + "call void @llvm.memmove(PTR %x, PTR %y, i64 " + size + ", i1 false)",
                        operands,
                        x -> {
                            int count = bits.applyAsInt(x[1]);
                            return put(x[0], x[2].intValue(), count, get(x[0], 16, count));
                        });
                add(
                        space,
                        start + "call void @llvm.memset(PTR %x, i8 -1, i64 " + size + ", i1 false)",
                        operands,
                        x -> put(x[0], x[2].intValue(), bits.applyAsInt(x[1]), ONE.negate()));
            }
        }
        String large = """
            %s = alloca [700 x i8], align 16, addrspace(5)
            call void @llvm.memset.p5.i32(ptr addrspace(5) %s, i8 0, i32 700, i1 false)
            %t = getelementptr i8, ptr addrspace(5) %s, i32 240
            call void @llvm.memcpy(ptr addrspace(5) %t, PTR %p, i32 64, i1 false)
            %o = zext i5 %b to i32
            %u = getelementptr i8, ptr addrspace(5) %s, i32 %o
            call void @llvm.memmove(ptr addrspace(5) %u, ptr addrspace(5) %s, i32 301, i1 false)
            %v = getelementptr i8, ptr addrspace(5) %u, i32 237
            call void @llvm.memcpy.p1.p5.i32(PTR %p, ptr addrspace(5) %v, i32 64, i1 false)\
            """;
        add(Space.GLOBAL, large, List.of(AREA, length), x -> get(x[0].shiftLeft(24), 0, AREA.totalBits()));
        trials.runInTurn();
    }

    /** The update is at byte 8 plus its size, and the old value goes to byte 32. */
    private void atomic(
            Space space, String update, Shape shape, String attachments, BinaryOperator<BigInteger> reference) {
        int bits = shape.totalBits();
        int offset = 8 + bits / 8;
        String text = "%x = getelementptr i8, PTR %p, i32 " + offset + "\n%old = atomicrmw " + update + " PTR %x, "
                + shape + " %b syncscope(\"agent\") seq_cst" + attachments
                + "\n%y = getelementptr i8, PTR %p, i32 32\nstore " + shape + " %old, PTR %y";
        add(space, text, List.of(AREA, shape), x -> {
            BigInteger old = get(x[0], offset, bits);
            BigInteger changed = reference.apply(old, x[1]);
            return changed == null ? null : put(put(x[0], offset, bits, changed), 32, bits, old);
        });
    }

    @Test
    void integerAtomics() {
        int turn = 0;
        for (Shape shape : List.of(integer(8), integer(16), integer(32), integer(64))) {
            Map<String, BinaryOperator<BigInteger>> updates = new TreeMap<>(Map.of(
                    "xchg", (_, b) -> b,
                    "add", BigInteger::add,
                    "sub", BigInteger::subtract,
                    "and", BigInteger::and,
                    "nand", (a, b) -> a.and(b).not(),
                    "min", (a, b) -> shape.signed(a).min(shape.signed(b)),
                    "uinc_wrap", (a, b) -> a.compareTo(b) >= 0 ? ZERO : a.add(ONE),
                    "udec_wrap", (a, b) -> a.signum() == 0 || a.compareTo(b) > 0 ? b : a.subtract(ONE),
                    "usub_cond", (a, b) -> a.compareTo(b) >= 0 ? a.subtract(b) : a,
                    "usub_sat", (a, b) -> a.subtract(b).max(ZERO)));
            for (Map.Entry<String, BinaryOperator<BigInteger>> update : updates.entrySet()) {
                atomic(Space.values()[turn++ % Space.values().length], update.getKey(), shape, "", update.getValue());
                atomic(Space.GLOBAL, update.getKey(), shape, ", !amdgpu.no.fine.grained.memory !1", update.getValue());
            }
            for (Space space : Space.values()) {
                compareAndSwap(space, shape);
            }
        }
        trials.runInTurn();
    }

    /** Expects the right value or the wrong one, and stores the flag of success. */
    private void compareAndSwap(Space space, Shape shape) {
        int bits = shape.bits();
        String text = """
            %%x = getelementptr i8, PTR %%p, i32 %2$d
            %%now = load %1$s, PTR %%x
            %%miss = zext i1 %%c to %1$s
            %%guess = add %1$s %%now, %%miss
            %%pair = cmpxchg PTR %%x, %1$s %%guess, %1$s %%b acq_rel monotonic
            %%done = extractvalue {%1$s, i1} %%pair, 1
            store i1 %%done, PTR %%p\
            """.formatted(shape, bits / 8);
        add(
                space,
                text,
                List.of(AREA, shape, Shape.BOOL),
                x -> x[2].testBit(0) ? put(x[0], 0, 8, ZERO) : put(put(x[0], bits / 8, bits, x[1]), 0, 8, ONE));
    }

    @Test
    void floatAtomics() {
        Map<String, DoubleBinaryOperator> updates =
                new TreeMap<>(Map.of("fadd", Double::sum, "fsub", (a, b) -> a - b, "fmax", Math::max));
        for (Shape shape : List.of(Shape.HALF, Shape.HALF.times(2), Shape.BFLOAT.times(2), Shape.FLOAT, Shape.DOUBLE)) {
            for (Space space : List.of(Space.GLOBAL, Space.LDS)) {
                updates.forEach((name, update) ->
                        atomic(space, name, shape, ", !amdgpu.no.fine.grained.memory !1", (a, b) -> {
                            BigInteger result = ZERO;
                            for (int lane = 0; lane < shape.count(); lane++) {
                                double value = update.applyAsDouble(
                                        shape.decode(shape.lane(a, lane)), shape.decode(shape.lane(b, lane)));
                                if (Double.isNaN(value)) {
                                    return null;
                                }
                                result = result.or(shape.encode(value).shiftLeft(lane * shape.bits()));
                            }
                            return result;
                        }));
            }
        }
        trials.runInTurn();
    }
}
