package wavesmith.compiler.prepare;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;

/**
 * A random function as an unoptimizing front end would write it, with its meaning in Java beside it. Its variables lie
 * in stack slots, and its blocks branch anywhere, so that most have cycles with several entries. Fuel makes it end.
 */
final class RandomProgram {
    private static final int VARIABLES = 4;

    /** The memory of one lane. */
    private final class State {
        final int[] variables = new int[VARIABLES];
        final ByteBuffer array = ByteBuffer.allocate(arrayBytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    private record Value(String name, ToIntFunction<State> meaning) {
        int in(State state) {
            return meaning.applyAsInt(state);
        }
    }

    private record Step(List<Consumer<State>> statements, ToIntFunction<State> next) {}

    private final Random random;
    private final StringBuilder text = new StringBuilder();
    private final List<Step> steps = new ArrayList<>();
    private final int blocks;
    private final int arrayBytes;
    private final int fuel;
    private final boolean isFlat;
    private int names;

    RandomProgram(long seed) {
        random = new Random(seed * 0x9e3779b97f4a7c15L);
        blocks = 2 + random.nextInt(9);
        arrayBytes = 16 << random.nextInt(3);
        fuel = 5 + random.nextInt(30);
        isFlat = random.nextBoolean();
        prologue();
        for (int block = 0; block < blocks; block++) {
            block(block);
        }
        epilogue();
    }

    String text() {
        return text.toString();
    }

    int valueFor(int lane) {
        State state = new State();
        for (int i = 0; i < VARIABLES; i++) {
            state.variables[i] = i == 0 ? 7 : lane * (2 * i + 1);
        }
        int block = 0;
        for (int left = fuel - 1; left > 0 && block < blocks; left--) {
            steps.get(block).statements().forEach(statement -> statement.accept(state));
            block = steps.get(block).next().applyAsInt(state);
        }
        int hash = 0;
        for (int value : state.variables) {
            hash = hash * 31 + value;
        }
        for (int offset = 0; offset < arrayBytes; offset += 4) {
            hash = hash * 31 + state.array.getInt(offset);
        }
        return hash;
    }

    private void line(String line) {
        text.append(line).append('\n');
    }

    private String define(String instruction) {
        line("  %t" + ++names + " = " + instruction);
        return "%t" + names;
    }

    private void prologue() {
        line("define " + (random.nextBoolean() ? "internal " : "") + "i32 @f(i32 %lane) {");
        line("  %fuel = alloca i32, addrspace(5)");
        line("  store i32 " + fuel + ", ptr addrspace(5) %fuel");
        line("  %array = alloca [" + arrayBytes + " x i8], align 8, addrspace(5)");
        line("  %flat = addrspacecast ptr addrspace(5) %array to ptr");
        line("  call void @llvm.memset(ptr addrspace(5) %array, i8 0, i32 " + arrayBytes + ", i1 false)");
        for (int i = 0; i < VARIABLES; i++) {
            line("  %v" + i + " = alloca i32, addrspace(5)");
            String first = i == 0 ? "7" : define("mul i32 %lane, " + (2 * i + 1));
            line("  store i32 " + first + ", ptr addrspace(5) %v" + i);
        }
        line("  br label %b0");
    }

    private void epilogue() {
        line("b" + blocks + ":");
        String hash = "0";
        for (int i = 0; i < VARIABLES + arrayBytes / 4; i++) {
            String address = i < VARIABLES
                    ? "%v" + i
                    : define("getelementptr i32, ptr addrspace(5) %array, i32 " + (i - VARIABLES));
            String value = define("load i32, ptr addrspace(5) " + address);
            hash = define("add i32 " + define("mul i32 " + hash + ", 31") + ", " + value);
        }
        line("  ret i32 " + hash);
        line("}");
    }

    private void block(int number) {
        line("b" + number + ":");
        String left = define("sub i32 " + define("load i32, ptr addrspace(5) %fuel") + ", 1");
        line("  store i32 " + left + ", ptr addrspace(5) %fuel");
        line("  br i1 " + define("icmp eq i32 " + left + ", 0") + ", label %b" + blocks + ", label %body" + number);
        line("body" + number + ":");
        List<Consumer<State>> statements = new ArrayList<>();
        for (int i = random.nextInt(3); i >= 0; i--) {
            statements.add(random.nextInt(4) == 0 ? storeToArray() : assignment());
        }
        steps.add(new Step(statements, random.nextInt(3) == 0 ? multiwayBranch() : branch()));
    }

    private int target() {
        return random.nextInt(12) == 0 ? blocks : random.nextInt(blocks);
    }

    private ToIntFunction<State> branch() {
        Value tested = masked(variable(), 1 << random.nextInt(3));
        int ifZero = target();
        int otherwise = target();
        line("  br i1 " + define("icmp eq i32 " + tested.name() + ", 0") + ", label %b" + ifZero + ", label %b"
                + otherwise);
        return state -> tested.in(state) == 0 ? ifZero : otherwise;
    }

    private ToIntFunction<State> multiwayBranch() {
        Value tested = variable();
        int[] targets = new int[16];
        int fallback = target();
        int density = 1 + random.nextInt(4);
        StringBuilder cases = new StringBuilder();
        for (int i = 0; i < targets.length; i++) {
            boolean hasCase = random.nextInt(density) == 0;
            targets[i] = !hasCase ? fallback : i > 0 && random.nextBoolean() ? targets[i - 1] : target();
            cases.append(hasCase ? " i4 " + i + ", label %b" + targets[i] : "");
        }
        line("  switch i4 " + define("trunc i32 " + tested.name() + " to i4") + ", label %b" + fallback + " [" + cases
                + " ]");
        return state -> targets[tested.in(state) & 15];
    }

    private Consumer<State> assignment() {
        int index = random.nextInt(VARIABLES);
        Value value = expression();
        line("  store i32 " + value.name() + ", ptr addrspace(5) %v" + index);
        return state -> state.variables[index] = value.in(state);
    }

    private Consumer<State> storeToArray() {
        int bytes = 1 << random.nextInt(4);
        Value offset = offset(bytes);
        Value value = expression();
        String type = "i" + 8 * bytes;
        String stored = bytes == 4
                ? value.name()
                : define((bytes < 4 ? "trunc" : "sext") + " i32 " + value.name() + " to " + type);
        line("  store " + type + " " + stored + ", " + address(offset) + ", align 1");
        return state -> {
            long bits = value.in(state);
            for (int i = 0, at = offset.in(state); i < bytes; i++) {
                state.array.put(at + i, (byte) (bits >> (8 * i)));
            }
        };
    }

    private Value loadFromArray() {
        int bytes = 1 << random.nextInt(3);
        Value offset = offset(bytes);
        String loaded = define("load i" + 8 * bytes + ", " + address(offset) + ", align 1");
        return new Value(
                bytes == 4 ? loaded : define("sext i" + 8 * bytes + " " + loaded + " to i32"), state -> switch (bytes) {
                    case 1 -> state.array.get(offset.in(state));
                    case 2 -> state.array.getShort(offset.in(state));
                    default -> state.array.getInt(offset.in(state));
                });
    }

    private Value offset(int bytes) {
        if (random.nextBoolean()) {
            return constant(random.nextInt(arrayBytes - bytes + 1));
        }
        Value scaled = masked(variable(), arrayBytes / 2 - bytes);
        int start = random.nextInt(arrayBytes / 2 / bytes + 1) * bytes;
        return new Value(define("add i32 " + scaled.name() + ", " + start), state -> scaled.in(state) + start);
    }

    private String address(Value offset) {
        String type = isFlat ? "ptr" : "ptr addrspace(5)";
        return type + " "
                + define("getelementptr i8, " + type + (isFlat ? " %flat" : " %array") + ", i32 " + offset.name());
    }

    private Value expression() {
        Value left = variable();
        Value right = switch (random.nextInt(4)) {
            case 0 -> constant(random.nextInt(100));
            case 1 -> loadFromArray();
            default -> variable();
        };
        String operands = " i32 " + left.name() + ", " + right.name();
        return switch (random.nextInt(4)) {
            case 0 -> new Value(define("add" + operands), state -> left.in(state) + right.in(state));
            case 1 -> new Value(define("sub" + operands), state -> left.in(state) - right.in(state));
            case 2 -> new Value(define("xor" + operands), state -> left.in(state) ^ right.in(state));
            default -> right;
        };
    }

    private static Value constant(int value) {
        return new Value(Integer.toString(value), _ -> value);
    }

    private Value variable() {
        int index = random.nextInt(VARIABLES);
        return new Value(define("load i32, ptr addrspace(5) %v" + index), state -> state.variables[index]);
    }

    private Value masked(Value value, int mask) {
        return new Value(define("and i32 " + value.name() + ", " + mask), state -> value.in(state) & mask);
    }
}
