package wavesmith.compiler.linearize;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * A kernel whose blocks jump to one another at random, written both as LLVM IR and as Java. Some of its variables start
 * uniform and some divergent, so that every kind of branch, phi and loop exit turns up.
 */
final class RandomGraph {
    static final int NUMBERS = 6;
    private static final int FLAGS = 3;
    static final int OUTPUTS = NUMBERS + FLAGS;
    private static final int FUEL = 9;

    /** One lane's variables. Each back edge burns fuel, and is not taken without. */
    private static final class Lane {
        final int[] numbers = new int[NUMBERS];
        final boolean[] flags = new boolean[FLAGS];
        int fuel = FUEL;
        int block;
    }

    private record Condition(String name, Predicate<Lane> test) {}

    private final Random random;
    private final int blockCount;
    private final int uniformNumbers;
    private final StringBuilder text = new StringBuilder();
    private final List<List<Consumer<Lane>>> blocks = new ArrayList<>();
    private int temporaries;

    RandomGraph(long seed) {
        random = new Random(seed * 0x9e3779b97f4a7c15L);
        blockCount = 2 + random.nextInt(14);
        uniformNumbers = 1 + random.nextInt(NUMBERS - 1);
        writeEntry();
        for (int block = 0; block < blockCount; block++) {
            blocks.add(new ArrayList<>());
            text.append("b").append(block).append(":\n");
            for (int i = random.nextInt(4); i > 0; i--) {
                statement();
            }
            terminator(block);
        }
        writeExit();
    }

    /** A kernel {@code graph(output, seed)}. */
    String text() {
        return text.toString();
    }

    /** What one work item stores. */
    int[] evaluate(int item, int seed) {
        Lane lane = new Lane();
        for (int i = 0; i < NUMBERS; i++) {
            lane.numbers[i] = (i < uniformNumbers ? seed : item) * (2 * i + 3);
        }
        while (lane.block < blockCount) {
            blocks.get(lane.block).forEach(step -> step.accept(lane));
        }
        int[] outputs = new int[OUTPUTS];
        for (int i = 0; i < OUTPUTS; i++) {
            outputs[i] = i < NUMBERS ? lane.numbers[i] : lane.flags[i - NUMBERS] ? 1 : 0;
        }
        return outputs;
    }

    private void writeEntry() {
        text.append("declare i32 @llvm.amdgcn.workitem.id.x()\n");
        text.append("define amdgpu_kernel void @graph(ptr addrspace(1) %out, i32 %seed) {\n");
        line("%item = call i32 @llvm.amdgcn.workitem.id.x()");
        declare("i32", "fuel", "" + FUEL);
        for (int i = 0; i < NUMBERS; i++) {
            declare("i32", "n" + i, value("mul i32 " + (i < uniformNumbers ? "%seed, " : "%item, ") + (2 * i + 3)));
        }
        for (int i = 0; i < FLAGS; i++) {
            declare("i1", "f" + i, "false");
        }
        line("br label %b0");
    }

    private void writeExit() {
        text.append("b").append(blockCount).append(":\n");
        String row = value("mul i32 %item, " + OUTPUTS);
        for (int i = 0; i < OUTPUTS; i++) {
            String output = i < NUMBERS ? number(i) : value("zext i1 " + load("i1", "f" + (i - NUMBERS)) + " to i32");
            String address =
                    value("getelementptr i32, ptr addrspace(1) %out, i32 " + value("add i32 " + row + ", " + i));
            line("store i32 " + output + ", ptr addrspace(1) " + address);
        }
        text.append("  ret void\n}\n");
    }

    private void statement() {
        int to = random.nextInt(NUMBERS);
        int from = random.nextInt(to < uniformNumbers ? uniformNumbers : NUMBERS);
        int constant = random.nextInt(200) - 20;
        int flag = random.nextInt(FLAGS);
        switch (random.nextInt(7)) {
            case 0 -> {
                store("i32", "n" + to, "" + constant);
                step(lane -> lane.numbers[to] = constant);
            }
            case 1 -> {
                store("i32", "n" + to, number(from));
                step(lane -> lane.numbers[to] = lane.numbers[from]);
            }
            case 2 -> {
                Condition condition = condition();
                store("i1", "f" + flag, condition.name);
                step(lane -> lane.flags[flag] = condition.test.test(lane));
            }
            case 3 -> {
                store("i1", "f" + flag, "" + (constant % 2 == 0));
                step(lane -> lane.flags[flag] = constant % 2 == 0);
            }
            case 4 -> {
                Condition condition = condition();
                store(
                        "i32",
                        "n" + to,
                        value("select i1 " + condition.name + ", i32 " + number(from) + ", i32 " + constant));
                step(lane -> lane.numbers[to] = condition.test.test(lane) ? lane.numbers[from] : constant);
            }
            default -> {
                String scaled = value("mul i32 " + number(to) + ", 5");
                store(
                        "i32",
                        "n" + to,
                        value("add i32 " + value("xor i32 " + scaled + ", " + number(from)) + ", " + constant));
                step(lane -> lane.numbers[to] = ((lane.numbers[to] * 5) ^ lane.numbers[from]) + constant);
            }
        }
    }

    private Condition condition() {
        int index = random.nextInt(NUMBERS);
        int bit = 1 << random.nextInt(5);
        switch (random.nextInt(7)) {
            case 0 -> {
                return new Condition(load("i1", "f" + index % FLAGS), lane -> lane.flags[index % FLAGS]);
            }
            case 1 -> {
                Condition first = condition();
                Condition second = condition();
                return new Condition(
                        value("xor i1 " + first.name + ", " + second.name),
                        lane -> first.test.test(lane) ^ second.test.test(lane));
            }
            case 2 -> {
                String asFloat = value("uitofp i32 " + value("and i32 " + number(index) + ", 31") + " to float");
                return new Condition(
                        value("fcmp olt float " + asFloat + ", " + bit + ".0"),
                        lane -> (lane.numbers[index] & 31) < bit);
            }
            default -> {
                String masked = value("and i32 " + number(index) + ", " + bit);
                return new Condition(value("icmp ne i32 " + masked + ", 0"), lane -> (lane.numbers[index] & bit) != 0);
            }
        }
    }

    private void terminator(int block) {
        int onward = forward(block);
        int kind = random.nextInt(10);
        if (kind < 2) {
            line("br label %b" + onward);
            step(lane -> lane.block = onward);
            return;
        }
        Condition condition = condition();
        if (kind < 7) {
            int other = forward(block);
            line("br i1 " + condition.name + ", label %b" + onward + ", label %b" + other);
            step(lane -> lane.block = condition.test.test(lane) ? onward : other);
            return;
        }
        int back = Math.max(0, block - random.nextInt(5));
        String fuel = load("i32", "fuel");
        store("i32", "fuel", value("sub i32 " + fuel + ", 1"));
        String again = value("and i1 " + condition.name + ", " + value("icmp sgt i32 " + fuel + ", 0"));
        line("br i1 " + again + ", label %b" + back + ", label %b" + onward);
        step(lane -> lane.block = lane.fuel-- > 0 && condition.test.test(lane) ? back : onward);
    }

    private int forward(int block) {
        return Math.min(blockCount, block + 1 + (random.nextBoolean() ? 0 : random.nextInt(5)));
    }

    private void step(Consumer<Lane> step) {
        blocks.getLast().add(step);
    }

    private void declare(String type, String variable, String initial) {
        line("%" + variable + " = alloca " + type + ", addrspace(5)");
        store(type, variable, initial);
    }

    private String number(int index) {
        return load("i32", "n" + index);
    }

    private String load(String type, String variable) {
        return value("load " + type + ", ptr addrspace(5) %" + variable);
    }

    private void store(String type, String variable, String value) {
        line("store " + type + " " + value + ", ptr addrspace(5) %" + variable);
    }

    private String value(String instruction) {
        String name = "%t" + temporaries++;
        line(name + " = " + instruction);
        return name;
    }

    private void line(String instruction) {
        text.append("  ").append(instruction).append('\n');
    }
}
