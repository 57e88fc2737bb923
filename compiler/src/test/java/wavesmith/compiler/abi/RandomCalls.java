package wavesmith.compiler.abi;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntUnaryOperator;

/**
 * Two modules whose code calls back and forth with random signatures. Each kernel of the first calls a function of the
 * second, which calls a function of the first. Every value is read from a cell of the work item's row of the input on
 * one side of a call, and written to the same cell of the output on the other.
 */
final class RandomCalls {
    static final int CELL_BYTES = 64;
    static final int ROW_BYTES = 128 * CELL_BYTES;

    /** A cell whose first bytes must be copied, or must be a number that follows from the row's. */
    record Cell(String what, int bytes, IntUnaryOperator number) {
        boolean isUniform() {
            return what.endsWith("inreg");
        }
    }

    private record Leaf(String type, int bytes) {}

    /** An argument or a result: one leaf, or a structure of them. Its cells start at {@code cell}. */
    private record Shape(List<Leaf> leaves, String attribute, int cell) {
        String type() {
            return "{" + String.join(", ", leaves.stream().map(Leaf::type).toList()) + "}";
        }

        boolean isInMemory() {
            return attribute.equals("byval") || attribute.equals("sret");
        }

        String parameter() {
            String value = leaves.size() == 1 ? leaves.getFirst().type : type();
            return isInMemory() ? "ptr addrspace(5) " + attribute + "(" + type() + ")" : value + " " + attribute;
        }
    }

    private record Callee(String name, List<Shape> arguments, Shape result, boolean isIndirect) {
        String resultType() {
            return result.isInMemory() ? "void" : result.parameter();
        }

        String header() {
            List<String> parameters = new ArrayList<>();
            if (result.isInMemory()) {
                parameters.add(result.parameter() + " %result");
            }
            parameters.add("ptr addrspace(1) %in, ptr addrspace(1) %out");
            arguments.forEach(argument -> parameters.add(argument.parameter() + " %a" + argument.cell));
            return resultType() + " @" + name + "(" + String.join(", ", parameters) + ")";
        }
    }

    private static final List<Leaf> LEAVES = List.of(
            new Leaf("i8", 1),
            new Leaf("i16", 2),
            new Leaf("i32", 4),
            new Leaf("i64", 8),
            new Leaf("i128", 16),
            new Leaf("half", 2),
            new Leaf("bfloat", 2),
            new Leaf("float", 4),
            new Leaf("double", 8),
            new Leaf("ptr", 8),
            new Leaf("ptr addrspace(3)", 4),
            new Leaf("<2 x i8>", 2),
            new Leaf("<3 x i8>", 3),
            new Leaf("<4 x i8>", 4),
            new Leaf("<2 x half>", 4),
            new Leaf("<3 x i16>", 6),
            new Leaf("<3 x bfloat>", 6),
            new Leaf("<5 x half>", 10),
            new Leaf("<3 x float>", 12),
            new Leaf("<2 x double>", 16),
            new Leaf("[3 x i16]", 6),
            new Leaf("<8 x i32>", 32),
            new Leaf("<12 x i32>", 48));

    private final Random random;
    private final StringBuilder first = new StringBuilder();
    private final StringBuilder second = new StringBuilder();
    private final List<List<Cell>> kernels = new ArrayList<>();
    private List<Cell> cells = new ArrayList<>();
    private StringBuilder out = first;
    private int names;

    /** The two flags tell which modules may pass {@code inreg} arguments. */
    RandomCalls(long seed, int kernelCount, boolean firstPassesScalars, boolean secondPassesScalars) {
        random = new Random(seed);
        for (int k = 0; k < kernelCount; k++) {
            cells = new ArrayList<>();
            kernels.add(cells);
            Callee middle = callee("middle" + k, firstPassesScalars);
            Callee last = callee("last" + k, secondPassesScalars);
            out = first;
            kernel("k" + k, middle);
            function(last, null);
            out = second;
            function(middle, last);
        }
    }

    String first() {
        return first.toString();
    }

    String second() {
        return second.toString();
    }

    List<Cell> cellsOf(int kernel) {
        return kernels.get(kernel);
    }

    private Callee callee(String name, boolean takesScalars) {
        List<Shape> arguments = new ArrayList<>();
        for (int i = random.nextInt(10); i > 0; i--) {
            int kind = random.nextInt(5);
            arguments.add(shape(name, kind == 0 ? "byval" : kind == 1 && takesScalars ? "inreg" : ""));
        }
        return new Callee(name, arguments, shape(name, random.nextInt(4) == 0 ? "sret" : ""), random.nextInt(3) == 0);
    }

    private Shape shape(String function, String attribute) {
        List<Leaf> leaves = new ArrayList<>();
        int cell = cells.size();
        for (int i = random.nextInt(3) == 0 ? 2 + random.nextInt(3) : 1; i > 0; i--) {
            Leaf leaf = LEAVES.get(random.nextInt(LEAVES.size()));
            leaves.add(leaf);
            cells.add(new Cell(function + " " + leaf.type + " " + attribute, leaf.bytes, null));
        }
        return new Shape(leaves, attribute, cell);
    }

    /** Workgroups of 8 by 4 by 2 work items, in a grid that is two of them deep. */
    private void kernel(String name, Callee callee) {
        line("declare " + callee.header());
        line("define amdgpu_kernel void @" + name + "(ptr addrspace(1) %ins, ptr addrspace(1) %outs) {");
        String offset = value("mul i32 " + row() + ", " + ROW_BYTES);
        line("%in = getelementptr i8, ptr addrspace(1) %ins, i32 " + offset);
        line("%out = getelementptr i8, ptr addrspace(1) %outs, i32 " + offset);
        call(callee);
        line("ret void\n}");
    }

    private String row() {
        String row = value("call i32 @llvm.amdgcn.workgroup.id.z()");
        for (int dimension = 2; dimension >= 0; dimension--) {
            String scaled = value("mul i32 " + row + ", " + (8 >> dimension));
            String id = value("call i32 @llvm.amdgcn.workitem.id." + "xyz".charAt(dimension) + "()");
            row = value("add i32 " + scaled + ", " + id);
        }
        return row;
    }

    private void function(Callee self, Callee next) {
        if (next != null) {
            line("declare " + next.header());
        }
        line("define " + (random.nextBoolean() ? "hidden " : "") + self.header() + " {");
        if (next != null) {
            call(next);
        } else {
            // Some of these a callee must save, and some a caller.
            line("call void asm sideeffect \"v_mov_b32 v40, 0\\0As_mov_b32 s36, 0\\0As_mov_b32 s41, 0\\0Av_mov_b32"
                    + " v33, 0\", \"~{v40},~{s36},~{s41},~{v33}\"()");
        }
        self.arguments.forEach(argument -> write(argument, "%a" + argument.cell));
        implicitInputs(self.name);
        if (self.result.isInMemory()) {
            line("store " + self.result.type() + " " + structure(self.result) + ", ptr addrspace(5) %result");
            line("ret void\n}");
        } else {
            line("ret " + self.resultType() + " " + read(self.result) + "\n}");
        }
    }

    private void implicitInputs(String function) {
        expect(function + " ids", row(), row -> row);
        String packet = value("call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()");
        expect(function + " dispatch packet", wordAt(packet, 4), _ -> 4 << 16 | 8);
        String hidden = value("call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()");
        expect(function + " hidden arguments", wordAt(hidden, 8), _ -> 2);
    }

    private String wordAt(String pointer, int offset) {
        return value("load i32, ptr addrspace(4) "
                + value("getelementptr i8, ptr addrspace(4) " + pointer + ", i32 " + offset));
    }

    /** A value in a VGPR, one in an SGPR and one on the stack must outlast the call. */
    private void call(Callee callee) {
        String row = row();
        String group = value("add i32 2, " + value("call i32 @llvm.amdgcn.workgroup.id.z()"));
        String slot = value("alloca i32, i32 " + (random.nextInt(4) == 0 ? group : "3") + ", addrspace(5)");
        line("store volatile i32 " + row + ", ptr addrspace(5) " + slot);
        List<String> arguments = new ArrayList<>();
        String result = callee.result.isInMemory() ? value("alloca " + callee.result.type() + ", addrspace(5)") : "";
        if (!result.isEmpty()) {
            arguments.add(callee.result.parameter() + " " + result);
        }
        arguments.add("ptr addrspace(1) %in, ptr addrspace(1) %out");
        callee.arguments.forEach(argument -> arguments.add(argument.parameter() + " " + read(argument)));
        String call = "call " + callee.resultType() + " " + address(callee) + "(" + String.join(", ", arguments) + ")";
        if (result.isEmpty()) {
            result = value(call);
        } else {
            line(call);
        }
        write(callee.result, result);
        expect("a VGPR around " + callee.name, row, index -> index);
        expect("an SGPR around " + callee.name, group, index -> 2 + index / 64);
        expect("the stack around " + callee.name, value("load volatile i32, ptr addrspace(5) " + slot), index -> index);
    }

    private String address(Callee callee) {
        if (!callee.isIndirect) {
            return "@" + callee.name;
        }
        String slot = value("alloca ptr, addrspace(5)");
        line("store volatile ptr @" + callee.name + ", ptr addrspace(5) " + slot);
        return value("load volatile ptr, ptr addrspace(5) " + slot);
    }

    private String read(Shape shape) {
        if (shape.isInMemory()) {
            String copy = value("alloca " + shape.type() + ", addrspace(5)");
            line("store " + shape.type() + " " + structure(shape) + ", ptr addrspace(5) " + copy);
            return copy;
        }
        return shape.leaves.size() == 1 ? leaf(shape, 0) : structure(shape);
    }

    private String structure(Shape shape) {
        String whole = "poison";
        for (int i = 0; i < shape.leaves.size(); i++) {
            String member = shape.leaves.get(i).type + " " + leaf(shape, i);
            whole = value("insertvalue " + shape.type() + " " + whole + ", " + member + ", " + i);
        }
        return whole;
    }

    /** A value for an SGPR comes from the first row, which any function can find by way of the dispatch packet. */
    private String leaf(Shape shape, int index) {
        String type = shape.leaves.get(index).type;
        if (!shape.attribute.equals("inreg")) {
            return value("load " + type + ", ptr addrspace(1) " + cell("%in", shape.cell + index) + ", align 16");
        }
        String packet = value("call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()");
        String arguments = value("load ptr addrspace(4), ptr addrspace(4) "
                + value("getelementptr i8, ptr addrspace(4) " + packet + ", i32 40"));
        String firstRow = value("load ptr addrspace(4), ptr addrspace(4) " + arguments);
        int offset = (shape.cell + index) * CELL_BYTES;
        String place = value("getelementptr i8, ptr addrspace(4) " + firstRow + ", i32 " + offset);
        return value("load " + type + ", ptr addrspace(4) " + place + ", align 16");
    }

    private void write(Shape shape, String passed) {
        String whole = shape.isInMemory() ? value("load " + shape.type() + ", ptr addrspace(5) " + passed) : passed;
        for (int i = 0; i < shape.leaves.size(); i++) {
            boolean isPlain = shape.leaves.size() == 1 && !shape.isInMemory();
            String member = isPlain ? whole : value("extractvalue " + shape.type() + " " + whole + ", " + i);
            String place = cell("%out", shape.cell + i);
            line("store " + shape.leaves.get(i).type + " " + member + ", ptr addrspace(1) " + place + ", align 16");
        }
    }

    private void expect(String what, String word, IntUnaryOperator number) {
        line("store i32 " + word + ", ptr addrspace(1) " + cell("%out", cells.size()));
        cells.add(new Cell(what, Integer.BYTES, number));
    }

    private String cell(String row, int index) {
        return value("getelementptr i8, ptr addrspace(1) " + row + ", i32 " + index * CELL_BYTES);
    }

    private String value(String instruction) {
        String name = "%v" + names++;
        line(name + " = " + instruction);
        return name;
    }

    private void line(String text) {
        out.append(text).append('\n');
    }
}
