package wavesmith.compiler.fuzz;

import static wavesmith.compiler.fuzz.Layout.OWN;

import java.util.List;
import java.util.stream.Stream;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Type;

/** Writes the statements of a kernel by which its work items see each other's values in memory. */
final class Cooperation {
    private static final Pointer OUTPUT = Pointer.global("%output");
    private static final Pointer LDS = new Pointer(AddressSpace.LDS, "@lds");
    private static final Pointer CELLS = new Pointer(AddressSpace.LDS, "@cells");

    /** Each cell has a second one after it, for a sum. */
    private static final int CELL = 16;

    private record Cell(Type type, String op, boolean isWatched) {}

    private final Scope scope;
    private final Choices choose;
    private final Draft draft;
    private final Layout layout;
    private final List<Cell> cells;

    Cooperation(Scope scope, Layout layout) {
        this.scope = scope;
        this.choose = scope.choose;
        this.draft = scope.draft;
        this.layout = layout;
        this.cells = Stream.generate(() -> new Cell(
                        choose.oneIn(3) ? Type.I64 : Type.I32,
                        choose.word("add add sub and or xor max min umax umin"),
                        choose.oneIn(2)))
                .limit(Layout.SLOT / CELL)
                .toList();
    }

    void openCells() {
        RandomKernel.copy(draft, CELLS, Pointer.global("%input"), Layout.SLOT);
        writeBarrier();
        draft.keep();
    }

    void closeCells() {
        writeBarrier();
        RandomKernel.copy(draft, Pointer.global("%out").plus(draft, Layout.SHARED_COPY), CELLS, Layout.SLOT);
        draft.close("");
    }

    /**
     * All updates of a cell commute. What each returns depends on their order, but the sum of the changes that they make
     * to the cell's square does not.
     */
    void writeSharedUpdate() {
        scope.subject();
        int index = choose.below(cells.size());
        Type type = cells.get(index).type;
        String op = cells.get(index).op;
        Pointer cell = (choose.oneIn(2) ? CELLS : OUTPUT.plus(draft, Layout.SHARED)).plus(draft, CELL * index);
        String value = scope.expressions.ofOrConstant(type, 1);
        String old = update(op, cell, type, value);
        if (cells.get(index).isWatched) {
            String updated = op.contains("m")
                    ? draft.intrinsic(op.startsWith("u") ? op : "s" + op, type, old, value)
                    : draft.binary(op, type, old, value);
            String change = draft.binary(
                    "sub", type, draft.binary("mul", type, updated, updated), draft.binary("mul", type, old, old));
            update("add", cell.plus(draft, CELL / 2), type, change);
        }
    }

    private String update(String op, Pointer cell, Type type, String value) {
        return draft.value("atomicrmw %s %s, %s %s syncscope(\"agent\") monotonic".formatted(op, cell, type, value));
    }

    /** All work items must get here. */
    void writeExchange() {
        Scope.Variable variable = scope.subject();
        boolean inLds = !choose.oneIn(4);
        Pointer rows = inLds ? LDS : OUTPUT;
        int row = inLds ? OWN : layout.row();
        int offset = 16 * choose.below(4);
        Type type = variable.type();
        scope.put(
                "",
                type,
                scope.read(variable),
                rows.row(draft, row, "%item").plus(draft, offset).aligned(16));
        writeBarrier();
        String step = "" + choose.below(layout.items());
        String other = choose.oneIn(3)
                ? step
                : draft.binary("urem", Type.I32, draft.binary("add", Type.I32, "%item", step), "" + layout.items());
        scope.assign(
                variable,
                scope.fetch(
                        "",
                        type,
                        rows.row(draft, row, other).plus(draft, offset).aligned(16)));
        writeBarrier();
    }

    private void writeBarrier() {
        draft.effect("fence syncscope(\"workgroup\") release");
        draft.effect("call void @llvm.amdgcn.s.barrier()");
        draft.effect("fence syncscope(\"workgroup\") acquire");
    }
}
