package wavesmith.compiler.opt;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import wavesmith.compiler.analysis.Evaluator;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Type;

/** Makes sized code from a seed: integer and float work, branches, loops and memory accesses. */
final class RandomFunction {
    static final int ARGUMENTS = 24;
    static final int MEMORY = 128;

    private static final List<Op> OPS = Arrays.stream(Op.values())
            .filter(Op::hasSignature)
            .filter(Evaluator::covers)
            .toList();
    private static final List<Op> COMMON =
            List.of(Op.AND32, Op.OR32, Op.XOR32, Op.ADD32, Op.SHL32, Op.LSHR32, Op.ADD64, Op.SHL64, Op.ICMP32);
    private static final int[] ACCESS_BYTES = {1, 1, 2, 2, 4, 4, 4, 8};

    private final Random random;
    private final RandomValues values;
    private final List<Node> available = new ArrayList<>();

    private final Node memory;

    /** Builds at the position of {@code values}; {@code memory} is the address of {@link #MEMORY} bytes. */
    RandomFunction(Random random, RandomValues values, Node memory) {
        this.random = random;
        this.values = values;
        this.memory = memory;
    }

    static Random randomFor(int seed) {
        return new Random(seed * 0x9e3779b97f4a7c15L);
    }

    /** A function that takes the arguments and returns the results, with its memory at address 0. */
    static Function standalone(int seed) {
        Random random = randomFor(seed);
        RandomValues values = new RandomValues(random);
        values.add(Op.RETURN, Type.VOID, 0, new RandomFunction(random, values, values.i64(0)).build());
        return values.function();
    }

    static long[] arguments(Random random) {
        RandomValues values = new RandomValues(random);
        long[] arguments = new long[ARGUMENTS];
        Arrays.setAll(arguments, i -> values.number());
        return arguments;
    }

    /** Gives the results. */
    Node[] build() {
        for (int i = 0; i < 4; i++) {
            available.addAll(List.of(values.shaped(Type.I1), values.shaped(Type.I64), values.shaped(Type.I32)));
        }
        statements(4 + random.nextInt(30), 2);
        Node bool = values.op(Op.SELECT32, pick(Type.I1), values.i32(1), values.i32(0));
        return new Node[] {pick(Type.I32), pick(Type.I32), pick(Type.I32), pick(Type.I64), bool};
    }

    private void statements(int count, int nesting) {
        for (int i = 0; i < count; i++) {
            switch (random.nextInt(nesting > 0 ? 30 : 26)) {
                case 0 -> accesses();
                case 1, 2 -> available.add(values.extract(pick(Type.I64), random.nextInt(2), 1));
                case 3 -> available.add(values.tuple(pick(Type.I32), operand(Type.I32, false)));
                case 4 -> available.add(signExtended(pick(Type.I32)));
                case 5, 6 ->
                    available.add(
                            new RandomFloats(random, values, () -> pick(Type.I32), () -> pick(Type.I1)).outcome());
                case 8 -> available.add(logic(3));
                case 7 -> dotProduct();
                case 26, 27, 28 -> conditional(nesting - 1);
                case 29 -> loop(nesting - 1);
                default -> operation();
            }
        }
    }

    private Node signExtended(Node low) {
        return values.tuple(low, values.op(Op.ASHR32, low, values.i32(31)));
    }

    private void operation() {
        List<Op> choice = random.nextBoolean() ? OPS : COMMON;
        Op op = choice.get(random.nextInt(choice.size()));
        Node[] arguments = new Node[op.argumentCount()];
        boolean takesAmounts = op.name().contains("SH") || op.name().contains("BFE");
        Arrays.setAll(arguments, i -> i == 0 ? pick(op.argumentType(0)) : operand(op.argumentType(i), takesAmounts));
        long immediate = op.name().contains("CMP") ? values.predicate(op) : 0;
        available.add(values.add(op, op.resultType(), immediate, arguments));
    }

    private Node operand(Type type, boolean isAmount) {
        return random.nextInt(isAmount ? 4 : 2) == 0
                ? pick(type)
                : values.function().constant(type, isAmount ? values.amount() : values.number());
    }

    /** A value that is likely to be a recent one. */
    private Node pick(Type type) {
        for (int i = available.size() - 1; ; i = (i == 0 ? available.size() : i) - 1) {
            if (available.get(i).type().equals(type) && random.nextInt(3) > 0) {
                return available.get(i);
            }
        }
    }

    private void accesses() {
        Node index = values.op(Op.AND32, pick(Type.I32), values.i32(31));
        accesses(values.op(Op.ADD64, memory, values.tuple(index, values.i32(0))));
    }

    /** Accesses at {@code (counter * factor + stride) << shift}, which is between -16 and 20. */
    private void stridedAccesses(Node counter, Node stride, Node factor) {
        Node scaled = values.op(Op.MUL32, counter, factor);
        Node index = values.op(Op.ADD32, scaled, stride);
        scaled.addFlags(Flags.NO_SIGNED_WRAP);
        index.addFlags(Flags.NO_SIGNED_WRAP);
        Node bytes = values.op(Op.SHL64, signExtended(index), values.i32(random.nextInt(2)));
        accesses(values.op(Op.ADD64, memory, bytes));
    }

    private Node logic(int depth) {
        Op op = List.of(Op.AND32, Op.OR32, Op.XOR32).get(random.nextInt(3));
        if (depth == 0 || random.nextInt(4) == 0) {
            return random.nextInt(5) == 0 ? values.op(Op.XOR32, pick(Type.I32), values.i32(-1)) : pick(Type.I32);
        }
        return values.op(op, logic(depth - 1), logic(depth - 1));
    }

    private void dotProduct() {
        Op field = random.nextBoolean() ? Op.UBFE32 : Op.SBFE32;
        Node[] factors = {pick(Type.I32), pick(Type.I32)};
        Node sum = operand(Type.I32, false);
        for (int i = 0; i < 4; i++) {
            Node[] bytes = new Node[2];
            Node offset = values.i32(random.nextInt(20) == 0 ? 8 : 8L * i);
            Arrays.setAll(bytes, side -> values.op(field, factors[side], offset, values.i32(8)));
            sum = values.op(Op.ADD32, sum, values.op(Op.MUL32, bytes));
        }
        available.add(sum);
    }

    private void accesses(Node base) {
        boolean stores = random.nextBoolean();
        int offset = 36 + random.nextInt(8);
        for (int count = 1 + random.nextInt(6); count > 0; count--) {
            Access access = Access.plain(AddressSpace.GLOBAL, ACCESS_BYTES[random.nextInt(ACCESS_BYTES.length)], 1);
            Type type = access.bytes() == 8 ? Type.I64 : Type.I32;
            Node address = values.op(Op.ADD64, base, values.i64(offset));
            if (stores != (random.nextInt(6) == 0)) {
                values.withDetail(Op.STORE, Type.VOID, access, address, pick(type));
            } else {
                Node load = values.withDetail(Op.LOAD, type, access, address);
                load.addFlags(access.bytes() < 4 && random.nextBoolean() ? Flags.SIGN_EXTENDS : 0);
                available.add(load);
            }
            offset += random.nextInt(5) == 0 ? random.nextInt(9) - 4 : access.bytes();
        }
    }

    /** Two arms, one, or one that may leave early. */
    private void conditional(int nesting) {
        Block join = values.function().newBlock();
        List<Type> types = List.of(Type.I32, Type.I1, random.nextBoolean() ? Type.I64 : Type.I32);
        List<List<Node>> incoming = new ArrayList<>();
        int scope = available.size();
        for (int arms = 1 + random.nextInt(3); arms > 0; arms--) {
            Block rest = values.function().newBlock();
            Block other = random.nextBoolean() ? join : values.function().newBlock();
            boolean isSwapped = random.nextBoolean();
            values.branch(pick(Type.I1), isSwapped ? other : rest, isSwapped ? rest : other);
            int size = available.size();
            if (other != join) {
                values.atEnd(other);
                statements(random.nextInt(4), nesting);
                values.jump(join);
            }
            incoming.add(types.stream().map(this::pick).toList());
            available.subList(size, available.size()).clear();
            values.atEnd(rest);
            statements(random.nextInt(4), nesting);
        }
        incoming.add(types.stream().map(this::pick).toList());
        values.jump(join);
        available.subList(scope, available.size()).clear();
        values.atEnd(join);
        for (int i = 0; i < types.size(); i++) {
            int column = i;
            Node[] arguments = incoming.stream().map(row -> row.get(column)).toArray(Node[]::new);
            available.add(values.phi(join, types.get(i), arguments));
        }
    }

    private void loop(int nesting) {
        Block header = values.function().newBlock();
        Block exit = values.function().newBlock();
        Node stride = values.op(Op.UMIN32, pick(Type.I32), values.i32(2));
        Node factor = values.op(Op.SUB32, stride, values.i32(1));
        values.jump(header);
        values.atEnd(header);
        Node counter = values.phi(header, Type.I32, values.i32(4L * random.nextInt(2)));
        Node carried = values.phi(header, Type.I32, pick(Type.I32));
        available.addAll(List.of(counter, carried));
        statements(1 + random.nextInt(8), nesting);
        if (random.nextBoolean()) {
            stridedAccesses(counter, stride, factor);
        }
        Node next = values.op(Op.ADD32, counter, values.i32(4));
        next.addFlags(Flags.NO_SIGNED_WRAP);
        counter.addArg(next);
        carried.addArg(pick(Type.I32));
        Node goesOn = random.nextBoolean()
                ? values.compare(Op.ICMP32, Predicate.SLT, next, values.i32(12))
                : values.compare(Op.ICMP32, Predicate.NE, counter, values.i32(8));
        values.branch(goesOn, header, exit);
        values.atEnd(exit);
    }
}
