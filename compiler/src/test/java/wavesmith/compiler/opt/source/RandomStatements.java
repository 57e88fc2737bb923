package wavesmith.compiler.opt.source;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Random;

/**
 * A function {@code i32 @f(i32)} as a simple front end writes it, whose statements crowd on a few places in memory: on the
 * stack, in a global and in LDS, and through a pointer that may be any of them.
 */
final class RandomStatements {
    private static final int WORDS = 4;
    private static final List<String> AREAS = List.of("%scalars", "%array", "%copy", "%global", "%lds");
    private static final List<String> OPERATIONS = List.of("add", "sub", "mul", "xor", "and", "or");

    private record LoopLabels(String counter, String next, String end) {}

    private final Random random;
    private final StringBuilder slots = new StringBuilder();
    private final StringBuilder body = new StringBuilder();
    private final Deque<LoopLabels> loops = new ArrayDeque<>();
    private String block = "entry";
    private int names;

    RandomStatements(long seed) {
        random = new Random(seed * 7919);
        for (String area : AREAS) {
            for (int i = 0; i < WORDS; i++) {
                line("store i32 " + random.nextInt(9) + ", ptr " + element(area, "" + i));
            }
        }
        line("store ptr %global, ptr addrspace(5) %pointer");
        statements(4 + random.nextInt(4), 3);
        String sum = "0";
        for (String area : AREAS) {
            for (int i = 0; i < WORDS; i++) {
                String scaled = value("mul i32 " + sum + ", 31");
                sum = value("add i32 " + scaled + ", " + value("load i32, ptr " + element(area, "" + i)));
            }
        }
        line("ret i32 " + sum);
    }

    String text() {
        return """
            @g = internal addrspace(1) global [64 x [4 x i32]] zeroinitializer
            @s = internal addrspace(3) global [64 x [4 x i32]] poison
            define internal void @bump(ptr %p, i32 %by) noinline {
              %old = load i32, ptr %p
              %new = add i32 %old, %by
              store i32 %new, ptr %p
              ret void
            }
            define i32 @f(i32 %lane) {
            entry:
              %pointer = alloca ptr, addrspace(5)
              %scalars.slot = alloca [4 x i32], addrspace(5)
              %array.slot = alloca [4 x i32], addrspace(5)
              %copy.slot = alloca [4 x i32], addrspace(5)
              %scalars = addrspacecast ptr addrspace(5) %scalars.slot to ptr
              %array = addrspacecast ptr addrspace(5) %array.slot to ptr
              %copy = addrspacecast ptr addrspace(5) %copy.slot to ptr
              %global = getelementptr [4 x i32], ptr addrspacecast (ptr addrspace(1) @g to ptr), i32 %lane
              %lds = getelementptr [4 x i32], ptr addrspacecast (ptr addrspace(3) @s to ptr), i32 %lane
            """ + slots + body + "}\n";
    }

    private void line(String text) {
        body.append("  ").append(text).append('\n');
    }

    private String value(String instruction) {
        String name = "%v" + names++;
        line(name + " = " + instruction);
        return name;
    }

    private String newLabel() {
        return "l" + names++;
    }

    private void begin(String label) {
        body.append(label).append(":\n");
        block = label;
    }

    private void jump(String target, String next) {
        line("br label %" + target);
        begin(next);
    }

    private void branch(String condition, String ifTrue, String ifFalse, String next) {
        line("br i1 " + condition + ", label %" + ifTrue + ", label %" + ifFalse);
        begin(next);
    }

    private String element(String area, String index) {
        return value("getelementptr inbounds i32, ptr " + area + ", i32 " + index);
    }

    /** The scalars are never indexed, and their address stays where it is. */
    private String sharedArea() {
        return AREAS.get(1 + random.nextInt(AREAS.size() - 1));
    }

    private String place() {
        String constant = "" + random.nextInt(random.nextBoolean() ? 2 : WORDS);
        return switch (random.nextInt(12)) {
            case 0, 1, 2, 3 -> element("%scalars", constant);
            case 4 -> element(sharedArea(), value("and i32 " + counter() + ", 3"));
            case 5 -> element(value("load ptr, ptr addrspace(5) %pointer"), constant);
            case 6 -> value("select i1 " + comparison() + ", ptr " + element("%array", constant) + ", ptr %copy");
            default -> element(sharedArea(), constant);
        };
    }

    private String counter() {
        return loops.isEmpty() ? "%lane" : value("load i32, ptr addrspace(5) " + loops.getFirst().counter);
    }

    private String expression(int depth) {
        return switch (random.nextInt(depth == 0 ? 5 : 8)) {
            case 0 -> "" + random.nextInt(4);
            case 1 -> random.nextBoolean() ? "%lane" : counter();
            case 2, 3 -> value("load i32, ptr " + place());
            case 4 -> value("zext i8 " + value("load i8, ptr " + place()) + " to i32");
            case 5 -> value((random.nextBoolean() ? "zext" : "sext") + " i1 " + condition() + " to i32");
            default ->
                value(OPERATIONS.get(random.nextInt(OPERATIONS.size())) + " i32 " + expression(depth - 1) + ", "
                        + expression(depth - 1));
        };
    }

    private String comparison() {
        String predicate = List.of("eq", "ne", "ult", "sgt").get(random.nextInt(4));
        String left = random.nextBoolean() ? counter() : value("load i32, ptr " + element("%scalars", "0"));
        return value("icmp " + predicate + " i32 " + value("and i32 " + left + ", 3") + ", " + random.nextInt(4));
    }

    private String condition() {
        String first = comparison();
        if (random.nextInt(3) > 0) {
            return first;
        }
        boolean isOr = random.nextBoolean();
        String start = block;
        String second = newLabel();
        String end = newLabel();
        branch(first, isOr ? end : second, isOr ? second : end, second);
        String incoming = "[" + condition() + ", %" + block + "]";
        jump(end, end);
        return value("phi i1 [" + isOr + ", %" + start + "], " + incoming);
    }

    private void statements(int count, int depth) {
        for (int i = 0; i < count; i++) {
            switch (random.nextInt(depth == 0 ? 14 : 24)) {
                case 0 -> rare();
                case 1 -> line("store ptr " + sharedArea() + ", ptr addrspace(5) %pointer");
                case 2 -> line("store i32 " + random.nextInt(3) + ", ptr " + element("%scalars", "0"));
                case 3, 4, 5, 6 -> {
                    String place = place();
                    String sum = value("add i32 " + value("load i32, ptr " + place) + ", " + expression(1));
                    line("store i32 " + sum + ", ptr " + place);
                }
                case 14, 15, 16, 17, 18 -> choice(depth - 1);
                case 19, 20, 21, 22, 23 -> loop(depth - 1);
                default -> line("store i32 " + expression(2) + ", ptr " + place());
            }
        }
    }

    private void rare() {
        switch (random.nextInt(4)) {
            case 0 -> line("call void @bump(ptr " + sharedArea() + ", i32 " + expression(0) + ")");
            case 1 ->
                line("store i8 " + random.nextInt(9) + ", ptr "
                        + value("getelementptr i8, ptr " + place() + ", i32 1"));
            case 2 ->
                line("store {i32, i64} " + value("load {i32, i64}, ptr %scalars, align 4") + ", ptr %copy, align 4");
            default ->
                line("call void @llvm.memmove.p0.p0.i64(ptr %scalars, ptr " + sharedArea() + ", i64 "
                        + (1 + random.nextInt(4 * WORDS)) + ", i1 false)");
        }
    }

    private void choice(int depth) {
        String ifTrue = newLabel();
        String ifFalse = newLabel();
        String end = newLabel();
        branch(condition(), ifTrue, ifFalse, ifTrue);
        statements(random.nextInt(3), depth);
        LoopLabels left = loops.isEmpty() ? null : random.nextInt(4) == 0 ? loops.getLast() : loops.getFirst();
        jump(left == null || random.nextBoolean() ? end : random.nextBoolean() ? left.next : left.end, ifFalse);
        statements(random.nextInt(2), depth);
        jump(end, end);
    }

    private void loop(int depth) {
        LoopLabels loop = new LoopLabels("%counter" + names++, newLabel(), newLabel());
        slots.append("  ").append(loop.counter).append(" = alloca i32, addrspace(5)\n");
        String bound = random.nextInt(3) == 0 ? "" + random.nextInt(5) : value("and i32 " + expression(1) + ", 3");
        String test = newLabel();
        String start = newLabel();
        line("store i32 0, ptr addrspace(5) " + loop.counter);
        jump(test, test);
        loops.push(loop);
        branch(value("icmp slt i32 " + counter() + ", " + bound), start, loop.end, start);
        statements(1 + random.nextInt(3), depth);
        jump(loop.next, loop.next);
        line("store i32 " + value("add nsw i32 " + counter() + ", 1") + ", ptr addrspace(5) " + loop.counter);
        loops.pop();
        jump(test, loop.end);
    }
}
