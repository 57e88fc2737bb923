package wavesmith.compiler.fuzz;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import wavesmith.compiler.ir.Type;

/**
 * A random module with a kernel {@code fuzz(input, output)}, for one workgroup. Both buffers have a row for each work
 * item; row 0 of the input also serves as uniform data. The kernel is a sequence of random graphs, between which all work
 * items meet.
 */
final class RandomKernel {
    static final int ITEMS = 70;

    /** The bytes of a row for each variable. */
    static final int SLOT = 64;

    private static final int MAX_VARIABLES = 60;
    static final int ROW = SLOT * (MAX_VARIABLES + 4);

    /** The bytes of each kind of memory that a work item has to itself. */
    private static final int OWN = 128;

    /** A stack slot that starts with a value from the input. */
    record Variable(String name, Type type, boolean isUniform) {}

    private record Callee(String name, Type result, List<Type> parameters) {}

    private final Choices choose;
    private final Draft draft = new Draft();
    private final Expressions expressions;
    private final List<Callee> callees = new ArrayList<>();
    private final List<Variable> variables = new ArrayList<>();
    private final boolean usesMemory;
    private boolean inKernel;
    private boolean staysUniform;
    private int labels;

    RandomKernel(long seed) {
        choose = new Choices(seed);
        expressions = new Expressions(choose, draft, this::leaf);
        usesMemory = choose.oneIn(2);
        draft.line("@lds = internal addrspace(3) global [" + ITEMS * OWN + " x i8] poison, align 16");
        for (int i = choose.oneIn(4) ? 1 + choose.below(2) : 0; i > 0; i--) {
            Type result = choose.type();
            List<Type> parameters = Stream.generate(choose::type)
                    .limit(1 + choose.below(choose.oneIn(4) ? 20 : 4))
                    .toList();
            Callee callee = new Callee("@f" + i, result, parameters);
            writeFunction(callee.name, callee);
            writeFunction(callee.name + ".twin", callee);
            callees.add(callee);
        }
        writeKernel();
    }

    Draft draft() {
        return draft;
    }

    /** The kernel's variables. Each is read from, and written to, the slot of a row that its position gives. */
    List<Variable> variables() {
        return variables;
    }

    private void writeFunction(String name, Callee callee) {
        variables.clear();
        List<String> parameters = new ArrayList<>();
        callee.parameters.forEach(type -> parameters.add(type + " %p" + parameters.size()));
        draft.line(
                "define internal " + callee.result + " " + name + "(" + String.join(", ", parameters) + ") noinline {");
        draft.line("  %fuel = alloca i32, addrspace(5)");
        for (Type type : callee.parameters) {
            assign(declare(type, false), "%p" + (variables.size() - 1));
        }
        writeGraph(1 + choose.below(4));
        draft.line("  ret " + callee.result + " " + expressions.of(callee.result, 2));
        draft.line("}");
        draft.keep();
    }

    private void writeKernel() {
        variables.clear();
        inKernel = true;
        boolean isCrowded = choose.oneIn(8);
        String budget = isCrowded ? " \"amdgpu-num-vgpr\"=\"48\" \"amdgpu-num-sgpr\"=\"56\"" : "";
        draft.line("define amdgpu_kernel void @fuzz(ptr addrspace(1) noalias %input, ptr addrspace(1) noalias %output)"
                + " \"amdgpu-flat-work-group-size\"=\"1,128\"" + (callees.isEmpty() ? budget : "") + " {");
        draft.line("  %fuel = alloca i32, addrspace(5)");
        draft.line("  %item = call i32 @llvm.amdgcn.workitem.id.x()");
        draft.line("  %in = getelementptr [" + ROW + " x i8], ptr addrspace(1) %input, i32 %item");
        draft.line("  %out = getelementptr [" + ROW + " x i8], ptr addrspace(1) %output, i32 %item");
        if (usesMemory) {
            writeOwnMemory();
        }
        List<Type> palette = Stream.concat(
                        Stream.of(Type.I32, Type.I1),
                        Stream.generate(choose::type).limit(1 + choose.below(4)))
                .toList();
        for (int i = isCrowded ? 20 + choose.below(MAX_VARIABLES - 20) : 4 + choose.below(10); i > 0; i--) {
            Variable variable = declare(choose.among(palette), choose.oneIn(3));
            assign(variable, "zeroinitializer");
            draft.keep();
            assign(variable, fetch(variable.type, slot(variable.isUniform ? "%input" : "%in", variables.size() - 1)));
            draft.close("");
        }
        for (int graphs = 1 + choose.below(3); graphs > 0; graphs--) {
            writeGraph(1 + choose.below(choose.oneIn(2) ? 3 : 10));
            writeMeeting();
        }
        for (int i = 0; i < variables.size(); i++) {
            put(variables.get(i).type, read(variables.get(i)), slot("%out", i));
            draft.close("");
        }
        draft.line("  ret void\n}");
        draft.keep();
    }

    private void writeOwnMemory() {
        draft.line("  %own1 = getelementptr i8, ptr addrspace(1) %out, i32 " + SLOT * MAX_VARIABLES);
        draft.line("  %own3 = getelementptr [" + OWN + " x i8], ptr addrspace(3) @lds, i32 %item");
        draft.line("  %own5 = alloca [" + OWN + " x i8], align 16, addrspace(5)");
        draft.line("  store <32 x i32> zeroinitializer, ptr addrspace(3) %own3, align 16");
        draft.line("  store <32 x i32> zeroinitializer, ptr addrspace(5) %own5, align 16");
    }

    // Variables.

    private Variable declare(Type type, boolean isUniform) {
        Variable variable = new Variable("%v" + variables.size(), type, isUniform);
        draft.line("  " + variable.name + " = alloca " + type + ", addrspace(5)");
        variables.add(variable);
        return variable;
    }

    private void assign(Variable variable, String value) {
        draft.line("  store " + variable.type + " " + value + ", ptr addrspace(5) " + variable.name);
    }

    private String read(Variable variable) {
        return draft.value("load " + variable.type + ", ptr addrspace(5) " + variable.name);
    }

    private String leaf(Type type) {
        List<Variable> fitting = variables.stream()
                .filter(variable -> variable.type.equals(type) && (variable.isUniform || !staysUniform))
                .toList();
        return fitting.isEmpty() ? null : read(choose.among(fitting));
    }

    private String slot(String row, int index) {
        return "ptr addrspace(1) " + draft.value("getelementptr i8, ptr addrspace(1) " + row + ", i32 " + SLOT * index)
                + ", align 16";
    }

    /** The type in which a value goes to memory: one that leaves no bit of its bytes unspecified. */
    static Type stored(Type type) {
        return type.scalar().bits() % 8 == 0
                ? type
                : type.withScalar(Type.integer(8 * Math.ceilDiv(type.scalar().bits(), 8)));
    }

    private String fetch(Type type, String place) {
        String value = draft.value("load " + stored(type) + ", " + place);
        return type.equals(stored(type)) ? value : draft.value("trunc " + stored(type) + " " + value + " to " + type);
    }

    private void put(Type type, String value, String place) {
        String whole =
                type.equals(stored(type)) ? value : draft.value("zext " + type + " " + value + " to " + stored(type));
        draft.line("  store " + stored(type) + " " + expressions.settled(type, whole) + ", " + place);
    }

    // Control flow.

    /** Each back edge burns fuel, and is not taken without. */
    private void writeGraph(int blocks) {
        int first = labels;
        labels += blocks + 1;
        draft.line("  store i32 4, ptr addrspace(5) %fuel");
        draft.line("  br label %b" + first);
        for (int block = first; block < first + blocks; block++) {
            draft.line("b" + block + ":");
            draft.keep();
            for (int i = choose.below(blocks < 3 ? 8 : 4); i > 0; i--) {
                writeStatement();
                draft.close("");
            }
            writeTerminator(first, block, first + blocks);
        }
        draft.line("b" + (first + blocks) + ":");
        draft.keep();
    }

    private void writeTerminator(int first, int block, int last) {
        staysUniform = choose.oneIn(3);
        String onward = later(block, last);
        switch (choose.below(8)) {
            case 0, 1 -> draft.line("  br " + onward);
            case 2 -> {
                String value = draft.value("and i32 " + expressions.of(Type.I32, 1) + ", 7");
                String cases = Stream.of(0, 1, 2, 5)
                        .map(number -> "i32 " + number + ", " + later(block, last))
                        .collect(Collectors.joining(" "));
                draft.line("  switch i32 " + value + ", " + onward + " [" + cases + "]");
            }
            case 3, 4 -> {
                String fuel = draft.value("load i32, ptr addrspace(5) %fuel");
                draft.line("  store i32 " + draft.value("sub i32 " + fuel + ", 1") + ", ptr addrspace(5) %fuel");
                String again = draft.value(
                        "and i1 " + expressions.of(Type.I1, 1) + ", " + draft.value("icmp sgt i32 " + fuel + ", 0"));
                draft.line(
                        "  br i1 " + again + ", label %b" + Math.max(first, block - choose.below(4)) + ", " + onward);
            }
            default -> draft.line("  br i1 " + expressions.of(Type.I1, 2) + ", " + onward + ", " + later(block, last));
        }
        draft.close("  br " + onward + "\n");
    }

    private String later(int block, int last) {
        return "label %b" + Math.min(last, block + 1 + (choose.oneIn(2) ? 0 : choose.below(4)));
    }

    /** Lets work items see each other's values. */
    private void writeMeeting() {
        staysUniform = false;
        Variable variable = choose.among(variables);
        Type type = variable.type;
        if (usesMemory && choose.oneIn(2)) {
            writeBarrier();
            String neighbour = draft.value("xor i32 %item, 1");
            String row = draft.value("getelementptr [" + OWN + " x i8], ptr addrspace(3) @lds, i32 " + neighbour);
            assign(variable, fetch(type, "ptr addrspace(3) " + row + ", align 16"));
            writeBarrier();
        } else if (type.equals(Type.I32) || type.equals(Type.I64)) {
            String value = type + " " + expressions.of(type, 1);
            String call = choose.oneIn(2) ? "readfirstlane(" + value : "readlane(" + value + ", i32 " + choose.below(6);
            assign(variable, draft.value("call " + type + " @llvm.amdgcn." + call + ")"));
        } else if (type.isBool()) {
            String mask = draft.value("call i64 @llvm.amdgcn.ballot(i1 " + expressions.of(Type.I1, 2) + ")");
            assign(
                    variable,
                    draft.value("trunc i64 " + draft.value("call i64 @llvm.ctpop(i64 " + mask + ")") + " to i1"));
        }
        draft.close("");
    }

    private void writeBarrier() {
        draft.line("  fence syncscope(\"workgroup\") release");
        draft.line("  call void @llvm.amdgcn.s.barrier()");
        draft.line("  fence syncscope(\"workgroup\") acquire");
    }

    // Statements.

    private void writeStatement() {
        Variable variable = choose.among(variables);
        staysUniform = variable.isUniform;
        int kind = choose.below(12);
        if (kind < 4 && usesMemory && inKernel) {
            writeAccess(variable, kind);
        } else if (kind == 4 && !callees.isEmpty()) {
            writeCall(choose.among(callees));
        } else {
            assign(variable, expressions.of(variable.type, 1 + choose.below(3)));
        }
    }

    private void writeCall(Callee callee) {
        String target = choose.oneIn(3)
                ? draft.value("select i1 %s, ptr %s, ptr %s.twin"
                        .formatted(expressions.of(Type.I1, 0), callee.name, callee.name))
                : callee.name;
        String arguments = callee.parameters.stream()
                .map(type -> type + " " + expressions.of(type, 0))
                .collect(Collectors.joining(", "));
        absorb(callee.result, draft.value("call " + callee.result + " " + target + "(" + arguments + ")"));
    }

    /** Lets a value of any type reach a variable. */
    private void absorb(Type type, String value) {
        Variable variable = choose.among(variables);
        assign(variable, expressions.folded(type, value, variable.type));
    }

    private void writeAccess(Variable variable, int kind) {
        Type type = kind == 0 ? Type.integer(8 << choose.below(4)) : variable.type;
        int alignment = kind == 0 ? (int) type.size() : 1 << choose.below(5);
        String place = ownPlace(alignment, kind == 0 ? "1 3" : "1 3 5");
        if (kind == 0) {
            String op = choose.word("xchg add sub and nand or xor max min umax umin uinc_wrap udec_wrap");
            String order = choose.word("monotonic acquire release seq_cst");
            String scope = choose.word("workgroup agent wavefront");
            absorb(
                    type,
                    draft.value("atomicrmw %s %s, %s %s syncscope(\"%s\") %s"
                            .formatted(op, place, type, expressions.of(type, 1), scope, order)));
        } else if (kind == 1) {
            assign(variable, fetch(type, place + ", align " + alignment));
        } else {
            put(type, expressions.of(type, 1), place + ", align " + alignment);
        }
    }

    /** A pointer into the first half of some memory of the work item's own. */
    private String ownPlace(int alignment, String spaces) {
        String space = choose.word(spaces);
        String pointer = "ptr addrspace(" + space + ") %own" + space;
        if (choose.oneIn(5)) {
            String other = choose.word(spaces);
            String first = draft.value("addrspacecast " + pointer + " to ptr");
            String second = draft.value("addrspacecast ptr addrspace(" + other + ") %own" + other + " to ptr");
            space = "0";
            pointer = "ptr "
                    + draft.value("select i1 " + expressions.of(Type.I1, 0) + ", ptr " + first + ", ptr " + second);
        }
        String prefix = "ptr addrspace(" + space + ") ";
        if (choose.oneIn(3)) {
            String offset = draft.value("and i32 " + expressions.of(Type.I32, 1) + ", " + (31 & -alignment));
            pointer = prefix + draft.value("getelementptr inbounds i8, " + pointer + ", i32 " + offset);
        }
        return prefix
                + draft.value("getelementptr inbounds i8, " + pointer + ", i32 " + (choose.below(32) & -alignment));
    }
}
