package wavesmith.compiler.machine.regalloc;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;

/**
 * A random kernel with far more live values than its attributes allow registers, together with its meaning in Java.
 * Half of its 64-bit variables are uniform; it has divergent and uniform branches and loops, and calls a recursive
 * function that is just as crowded.
 */
final class CrowdedProgram {
    static final int VARIABLES = 48;

    private static final int UNIFORM = VARIABLES / 2;
    private static final long FACTOR = 0x9e3779b97f4a7c15L;

    private final Random random;
    private final StringBuilder text = new StringBuilder();
    private final boolean makesCalls;
    private final Consumer<long[]> callee;
    private final Consumer<long[]> kernel;
    private int names;

    CrowdedProgram(long seed) {
        random = new Random(seed * FACTOR);
        makesCalls = seed % 2 == 0;
        callee = makesCalls ? defineCallee() : variables -> {};
        kernel = defineKernel();
        line(
                "attributes #0 = { noinline \"amdgpu-num-vgpr\"=\"%d\" \"amdgpu-num-sgpr\"=\"%d\" }",
                makesCalls ? 48 : 12 + random.nextInt(20), 32 + random.nextInt(24));
        line("declare i32 @llvm.amdgcn.workitem.id.x()");
    }

    String text() {
        return text.toString();
    }

    /** A module with the kernel, which claims the registers that a callee from elsewhere may need. */
    String kernelAlone(String claims) {
        return "declare i64 @callee(i64, i64 inreg)\n"
                + text.substring(text.indexOf("define amdgpu_kernel"), text.indexOf("attributes #0"))
                        .replace("  ret void", "  call void asm sideeffect \"\", \"" + claims + "\"()\n  ret void")
                + "attributes #0 = { nounwind }\ndeclare i32 @llvm.amdgcn.workitem.id.x()\n";
    }

    String calleeAlone() {
        return text.substring(0, text.indexOf("define amdgpu_kernel")).replace("define internal", "define protected")
                + text.substring(text.indexOf("attributes #0"));
    }

    /** What a work item leaves in its variables. */
    long[] evaluate(int item, long input) {
        long[] variables = initial(input, item);
        kernel.accept(variables);
        return variables;
    }

    private static long[] initial(long uniform, long divergent) {
        long[] variables = new long[VARIABLES];
        for (int i = 0; i < VARIABLES; i++) {
            variables[i] = ((i < UNIFORM ? uniform : divergent) + i) * FACTOR;
        }
        return variables;
    }

    private long call(long argument, int depth) {
        long[] variables = initial(depth, argument);
        long result = depth == 0 ? 0 : call(argument + 1, depth - 1);
        callee.accept(variables);
        for (long variable : variables) {
            result = result * 3 + variable;
        }
        return result;
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
    private void line(String format, Object... arguments) {
        text.append(format.formatted(arguments)).append('\n');
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
    private String value(String format, Object... arguments) {
        String name = "%t" + names++;
        line("  %s = %s", name, format.formatted(arguments));
        return name;
    }

    private String load(int variable) {
        return value("load i64, ptr addrspace(5) %%v%d", variable);
    }

    private void store(int variable, String value) {
        line("  store i64 %s, ptr addrspace(5) %%v%d", value, variable);
    }

    private void declareVariables(String uniform, String divergent) {
        for (int i = 0; i < VARIABLES; i++) {
            line("  %%v%d = alloca i64, addrspace(5)", i);
            store(i, value("mul i64 %s, %d", value("add i64 %s, %d", i < UNIFORM ? uniform : divergent, i), FACTOR));
        }
    }

    private Consumer<long[]> defineKernel() {
        line("define amdgpu_kernel void @crowded(ptr addrspace(1) %%out, i64 %%input) #0 {");
        String item = value("zext i32 %s to i64", value("call i32 @llvm.amdgcn.workitem.id.x()"));
        declareVariables("%input", item);
        Consumer<long[]> body = statements(3, false, makesCalls);
        for (int i = 0; i < VARIABLES; i++) {
            String place =
                    value("getelementptr [%d x i64], ptr addrspace(1) %%out, i64 %s, i64 %d", VARIABLES, item, i);
            line("  store i64 %s, ptr addrspace(1) %s", load(i), place);
        }
        line("  ret void\n}");
        return body;
    }

    private Consumer<long[]> defineCallee() {
        line("define internal i64 @callee(i64 %%argument, i64 inreg %%depth) #0 {\nentry:");
        declareVariables("%depth", "%argument");
        line("  br i1 %s, label %%body, label %%deeper\ndeeper:", value("icmp eq i64 %%depth, 0"));
        String inner = value(
                "call i64 @callee(i64 %s, i64 inreg %s)", value("add i64 %%argument, 1"), value("add i64 %%depth, -1"));
        line("  br label %%body\nbody:");
        String result = value("phi i64 [ 0, %%entry ], [ %s, %%deeper ]", inner);
        Consumer<long[]> body = statements(1, false, false);
        for (int i = 0; i < VARIABLES; i++) {
            result = value("add i64 %s, %s", value("mul i64 %s, 3", result), load(i));
        }
        line("  ret i64 %s\n}", result);
        return body;
    }

    private Consumer<long[]> statements(int depth, boolean isDivergent, boolean mayCall) {
        List<Consumer<long[]>> parts = new ArrayList<>();
        for (int count = 2 + random.nextInt(6); count > 0; count--) {
            int choice = random.nextInt(depth == 0 ? 6 : 9);
            parts.add(
                    choice < 6
                            ? assignment(isDivergent, mayCall)
                            : repetition(depth - 1, isDivergent, mayCall, choice == 6));
        }
        return variables -> parts.forEach(part -> part.accept(variables));
    }

    private Consumer<long[]> assignment(boolean isDivergent, boolean mayCall) {
        int to = isDivergent ? UNIFORM + random.nextInt(UNIFORM) : random.nextInt(VARIABLES);
        int a = random.nextInt(to < UNIFORM ? UNIFORM : VARIABLES);
        int b = random.nextInt(to < UNIFORM ? UNIFORM : VARIABLES);
        int choice = random.nextInt(mayCall && to >= UNIFORM ? 5 : 4);
        if (choice == 0 && (a < UNIFORM) == (to < UNIFORM)) {
            String old = load(to);
            store(to, load(a));
            store(a, old);
            return variables -> {
                long held = variables[to];
                variables[to] = variables[a];
                variables[a] = held;
            };
        } else if (choice == 1) {
            store(to, value("or i64 %s, %s", value("lshr i64 %s, 32", load(a)), value("shl i64 %s, 32", load(b))));
            return variables -> variables[to] = variables[a] >>> 32 | variables[b] << 32;
        } else if (choice == 4) {
            store(to, value("call i64 @callee(i64 %s, i64 inreg 1)", load(a)));
            return variables -> variables[to] = call(variables[a], 1);
        }
        store(to, value("add i64 %s, %s", value("mul i64 %s, %s", load(a), load(b)), load(to)));
        return variables -> variables[to] += variables[a] * variables[b];
    }

    /** A body that runs as often as some bits of a variable say: at most once, or as a loop up to three times. */
    private Consumer<long[]> repetition(int depth, boolean isDivergent, boolean mayCall, boolean isLoop) {
        int control = random.nextInt(VARIABLES);
        int mask = isLoop ? 3 : 1;
        int label = names++;
        String count = value("and i64 %s, %d", value("lshr i64 %s, 40", load(control)), mask);
        line("  br label %%test%d\ntest%1$d:", label);
        line("  br i1 %s, label %%end%d, label %%top%2$d\ntop%2$d:", value("icmp eq i64 %s, 0", count), label);
        if (isLoop) {
            line("  %%left%d = phi i64 [ %s, %%test%1$d ], [ %%next%1$d, %%latch%1$d ]", label, count);
        }
        Consumer<long[]> body = statements(depth, isDivergent || control >= UNIFORM, mayCall);
        if (isLoop) {
            line("  br label %%latch%d\nlatch%1$d:\n  %%next%1$d = add i64 %%left%1$d, -1", label);
            line("  br i1 %s, label %%end%d, label %%top%2$d", value("icmp eq i64 %%next%d, 0", label), label);
        } else {
            line("  br label %%end%d", label);
        }
        line("end%d:", label);
        return variables -> {
            for (long left = variables[control] >>> 40 & mask; left > 0; left--) {
                body.accept(variables);
            }
        };
    }
}
