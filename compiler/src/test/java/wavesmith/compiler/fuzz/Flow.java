package wavesmith.compiler.fuzz;

import static wavesmith.compiler.fuzz.Choices.splat;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import wavesmith.compiler.fuzz.Scope.Variable;
import wavesmith.compiler.ir.Type;

/** Writes the control flow of a function: nested branches and loops, with arbitrary graphs among them. */
final class Flow {
    /** Which work items run a statement together. */
    enum Company {
        WORKGROUP,
        /** Those of the wave that took the same way through the branches and loops around it. */
        SAME_WAY,
        /** In an arbitrary graph that is the compiler's choice. */
        UNKNOWN
    }

    /** How a loop moves on, and how it tells whether to take another turn. */
    private record Turns(Runnable step, Supplier<String> test) {}

    private static final int DEEPEST = 3;
    private static final int MOST_TURNS = 4;

    /** The ways out of a block besides its end: past the statement after it, and out of the loop around it. */
    private static final int SKIPS = 4;

    private static final int BREAKS = 2;

    private final Scope scope;
    private final Choices choose;
    private final Draft draft;
    private final Consumer<Company> statements;
    private final Variable fuel;
    private final List<Variable> counters;
    private final List<Variable> inductions;
    private final String function;
    private final Variable cleanupDestination;
    private Supplier<Runnable> blockObjects;
    private boolean favoursUniformity;
    private int loops;

    /** Where a {@code break} goes first: out of the loop, or to the cleanup of a block in it. Null if none may be written. */
    private String breakLabel;

    /** Writes into the entry block. */
    Flow(Scope scope, String function, Consumer<Company> statements) {
        this.function = function;
        this.cleanupDestination = scope.declareHidden(Type.I32, false, "0");
        this.scope = scope;
        this.choose = scope.choose;
        this.draft = scope.draft;
        this.statements = statements;
        this.fuel = scope.declareHidden(Type.I32, false, "0");
        this.counters = Stream.generate(() -> scope.declareReadable(Type.I32, true, "0"))
                .limit(DEEPEST)
                .toList();
        this.inductions = Stream.generate(() -> scope.declareReadable(Type.integer(8 << choose.below(4)), true, "0"))
                .limit(DEEPEST)
                .toList();
        draft.keep();
    }

    /** The counter of a loop around this place, or of one that has ended. It lies between 0 and 4. */
    String counter() {
        return scope.read(counters.get(choose.below(Math.max(1, loops))));
    }

    /** The counter of the innermost loop, or zero. Where the company is the workgroup, it is the same for all. */
    String uniformCounter() {
        return loops == 0 ? "0" : scope.read(counters.get(loops - 1));
    }

    /** How many of its own loops lie around this place. */
    int depth() {
        return loops;
    }

    /** Makes more branches and loops uniform, for statements that need the whole workgroup. */
    void favourUniformity() {
        favoursUniformity = true;
    }

    private boolean staysTogether() {
        return favoursUniformity && choose.oneIn(2);
    }

    /** Allows C's blocks. The supplier begins the life of a block's objects, and gives what ends it. */
    void allowBlocks(Supplier<Runnable> objects) {
        blockObjects = objects;
    }

    /** Writes about this many statements. Any company but {@link Company#UNKNOWN} is for a kernel only. */
    void writeRegion(Company company, int size) {
        for (int left = size; left > 0; ) {
            int part = 1 + choose.below(left);
            switch (part == 1 ? 0 : choose.below(blockObjects == null ? 8 : 12)) {
                case 0, 1 -> {
                    part = Math.min(part, 6);
                    writeStatements(company, part);
                }
                case 2, 3 -> writeBranch(company, part - 1);
                case 4, 5 -> writeLoop(company, part - 1);
                case 6, 7 -> writeGraph(Math.min(10, 1 + part / 2), null);
                default -> writeBlock(company, part - 1);
            }
            left -= part;
        }
    }

    void writeStatements(Company company, int count) {
        for (int i = 0; i < count; i++) {
            statements.accept(company);
            draft.close("");
        }
    }

    static Company parted(Company company) {
        return company == Company.WORKGROUP ? Company.SAME_WAY : company;
    }

    /** An i32 up to the mask, which is the same in all work items if the company is the workgroup. */
    private String number(Company company, int mask) {
        return company == Company.WORKGROUP
                ? draft.binary(
                        "and", Type.I32, draft.binary("lshr", Type.I32, "%bits", "" + choose.below(30)), "" + mask)
                : scope.masked(mask);
    }

    private void jump(String label) {
        draft.effect("br label %" + label);
    }

    /** The shrinker may put a jump to the simpler label in its place. */
    private void branch(String condition, String ifTrue, String ifFalse, String simpler) {
        draft.effect("br i1 " + condition + ", label %" + ifTrue + ", label %" + ifFalse);
        draft.close("  br label %" + simpler + "\n");
    }

    /** Runs the body only where the condition holds. */
    void writeGuarded(String condition, Runnable body) {
        String inside = draft.newLabel();
        String after = draft.newLabel();
        branch(condition, inside, after, after);
        draft.start(inside);
        body.run();
        draft.close("");
        jump(after);
        draft.start(after);
    }

    /** Writes a body for each outcome of the condition. */
    void writeEither(String condition, Runnable bodies) {
        List<String> sides = List.of(draft.newLabel(), draft.newLabel());
        String after = draft.newLabel();
        branch(condition, sides.getFirst(), sides.getLast(), sides.getFirst());
        for (String side : sides) {
            draft.start(side);
            bodies.run();
            draft.close("");
            jump(after);
        }
        draft.start(after);
    }

    /**
     * A loop whose body, which is given the label of the exit, ends with the step. It tests at the top as a front end has it, or at
     * the bottom and, if it is guarded, once before. The hints follow the branch back.
     */
    void writeCountedLoop(boolean isGuarded, Supplier<String> test, Consumer<String> body, String hints) {
        String header = draft.newLabel();
        String after = draft.newLabel();
        Consumer<String> enter =
                label -> draft.effect("br i1 " + test.get() + ", label %" + label + ", label %" + after);
        boolean testsFirst = isGuarded && choose.oneIn(3);
        if (isGuarded && !testsFirst) {
            enter.accept(header);
        } else {
            jump(header);
        }
        draft.start(header);
        if (testsFirst) {
            String inside = draft.newLabel();
            enter.accept(inside);
            draft.start(inside);
        }
        body.accept(after);
        if (testsFirst) {
            jump(header + hints);
        } else {
            draft.effect("br i1 " + test.get() + ", label %" + header + ", label %" + after + hints);
        }
        draft.close("  br label %" + after + "\n");
        draft.start(after);
    }

    void writeExit(String condition, String exit) {
        String onward = draft.newLabel();
        branch(condition, exit, onward, onward);
        draft.start(onward);
    }

    private void writeBranch(Company outer, int size) {
        Company inner = choose.oneIn(4) || staysTogether() ? outer : parted(outer);
        String first = draft.newLabel();
        String second = draft.newLabel();
        String after = draft.newLabel();
        String condition = inner == Company.WORKGROUP
                ? draft.binary("icmp ne", Type.I32, number(inner, 3), "0")
                : scope.condition(2);
        int secondSize = choose.oneIn(2) ? 0 : choose.below(size);
        branch(condition, first, secondSize == 0 ? after : second, first);
        draft.start(first);
        writeRegion(inner, size - secondSize);
        jump(after);
        if (secondSize > 0) {
            draft.start(second);
            writeRegion(inner, secondSize);
            jump(after);
        }
        draft.start(after);
    }

    private void writeLoop(Company outer, int size) {
        if (loops == DEEPEST) {
            writeBranch(outer, size);
            return;
        }
        Company inner = choose.oneIn(2) || staysTogether() ? outer : parted(outer);
        String header = draft.newLabel();
        String after = draft.newLabel();
        Turns turns = choose.oneIn(3) ? inductionTurns() : countedTurns(inner);
        Variable counter = counters.get(loops++);
        scope.assign(counter, "0");
        jump(header);
        draft.start(header);
        boolean testsFirst = choose.oneIn(3);
        if (testsFirst) {
            String body = draft.newLabel();
            draft.effect("br i1 " + turns.test.get() + ", label %" + body + ", label %" + after);
            draft.start(body);
        }
        String outerBreak = breakLabel;
        breakLabel = inner == Company.WORKGROUP ? null : after;
        writeLoopBody(inner, size, after);
        breakLabel = outerBreak;
        turns.step.run();
        String add = "add " + choose.perhaps("nuw") + choose.perhaps("nsw");
        scope.assign(counter, draft.binary(add, Type.I32, scope.read(counter), "1"));
        if (testsFirst) {
            jump(header);
            draft.close("  br label %" + after + "\n");
        } else {
            branch(turns.test.get(), header, after, after);
        }
        draft.start(after);
        loops--;
    }

    private Turns countedTurns(Company company) {
        Variable counter = counters.get(loops);
        String count = choose.oneIn(3)
                ? "" + (2 + choose.below(MOST_TURNS - 1))
                : draft.binary("add", Type.I32, number(company, MOST_TURNS - 1), "" + choose.below(2));
        // A test at the end comes too late to see that a count of zero is equal.
        String test = "icmp " + choose.word(count.startsWith("%") ? "ult slt" : "ult slt ne");
        return new Turns(() -> {}, () -> draft.binary(test, Type.I32, scope.read(counter), count));
    }

    private Turns inductionTurns() {
        Variable variable = inductions.get(loops);
        Type type = variable.type();
        Induction plan = Induction.random(choose, type, MOST_TURNS);
        scope.assign(variable, splat(type, plan.start()));
        return new Turns(
                () -> scope.assign(variable, draft.binary("add", type, scope.read(variable), splat(type, plan.step()))),
                () -> draft.binary("icmp " + plan.predicate(), type, scope.read(variable), splat(type, plan.bound())));
    }

    private void writeLoopBody(Company company, int size, String exit) {
        int rest = size;
        if (company != Company.WORKGROUP && choose.oneIn(2)) {
            rest = choose.below(size + 1);
            writeRegion(company, size - rest);
            writeExit(scope.condition(1), exit);
        }
        writeRegion(company, rest);
    }

    /** As clang does it, every way out of a block notes where it leads, and goes through one cleanup that ends in a switch. */
    private void writeBlock(Company outer, int size) {
        Runnable ending = blockObjects.get();
        String cleanup = draft.newLabel();
        String onward = draft.newLabel();
        String after = draft.newLabel();
        String outerBreak = breakLabel;
        breakLabel = outerBreak == null ? null : cleanup;
        Company company = outer;
        int rest = size;
        for (int exits = choose.below(3); exits > 0; exits--) {
            int part = choose.below(rest + 1);
            writeRegion(company, part);
            rest -= part;
            company = parted(company);
            writeBlockExit(outerBreak != null && choose.oneIn(2) ? BREAKS : SKIPS, cleanup);
        }
        writeRegion(company, rest);
        scope.assign(cleanupDestination, "0");
        jump(cleanup);
        breakLabel = outerBreak;
        draft.start(cleanup);
        ending.run();
        String nowhere = outerBreak == null ? draft.newLabel() : outerBreak;
        draft.effect("switch i32 %s, label %%%s [i32 0, label %%%s i32 %d, label %%%s]"
                .formatted(scope.read(cleanupDestination), nowhere, onward, SKIPS, after));
        if (outerBreak == null) {
            draft.start(nowhere);
            draft.effect("unreachable");
        }
        draft.start(onward);
        writeStatements(company, choose.below(2));
        jump(after);
        draft.start(after);
    }

    private void writeBlockExit(int destination, String cleanup) {
        String leaving = draft.newLabel();
        String staying = draft.newLabel();
        branch(scope.condition(1), leaving, staying, staying);
        draft.start(leaving);
        scope.assign(cleanupDestination, "" + destination);
        jump(cleanup);
        draft.start(staying);
    }

    /** A way from which there is no return, as a failed assertion has. The lines end its block. */
    void writeDeadEnd(String condition, String lines) {
        String end = draft.newLabel();
        String onward = draft.newLabel();
        branch(condition, end, onward, onward);
        draft.start(end);
        draft.line(lines);
        draft.start(onward);
    }

    /** Blocks that branch anywhere. Each back edge burns fuel, and is not taken without. A block may end with the exit. */
    void writeGraph(int blocks, Runnable exit) {
        List<String> labels = Stream.generate(draft::newLabel).limit(blocks + 1).toList();
        scope.assign(fuel, loops == 0 ? "4" : "2");
        jump(labels.getFirst());
        for (int block = 0; block < blocks; block++) {
            draft.start(labels.get(block));
            writeStatements(Company.UNKNOWN, choose.below(4));
            String onward = later(labels, block);
            if (exit != null && block > 0 && choose.oneIn(6)) {
                exit.run();
                draft.close("  br label %" + onward + "\n");
            } else {
                writeTerminator(labels, block, onward);
            }
        }
        draft.start(labels.getLast());
    }

    /** Blocks of which each burns fuel and may branch to any other, so that most cycles have several entries. */
    void writeTangle(int blocks) {
        List<String> labels = Stream.generate(draft::newLabel).limit(blocks).toList();
        String after = draft.newLabel();
        Supplier<String> targets = () -> choose.oneIn(12) ? after : choose.among(labels);
        scope.assign(fuel, "" + (5 + choose.below(20)));
        jump(labels.getFirst());
        for (String label : labels) {
            String body = draft.newLabel();
            draft.start(label);
            draft.effect("br i1 " + burnFuel() + ", label %" + body + ", label %" + after);
            draft.start(body);
            writeStatements(Company.UNKNOWN, choose.below(3));
            if (choose.oneIn(4)) {
                writeSwitch(targets, targets.get(), after);
            } else {
                branch(scope.condition(choose.below(2)), targets.get(), targets.get(), after);
            }
        }
        draft.start(after);
    }

    /** Gives whether there was any left. */
    private String burnFuel() {
        String left = scope.read(fuel);
        scope.assign(fuel, draft.binary("sub", Type.I32, left, "1"));
        return draft.binary("icmp sgt", Type.I32, left, "0");
    }

    private void writeTerminator(List<String> labels, int block, String onward) {
        switch (choose.below(8)) {
            case 0, 1 -> {
                jump(onward);
                draft.keep();
            }
            case 2 -> writeSwitch(() -> later(labels, block), onward, onward);
            case 3, 4 -> {
                String again = draft.binary("and", Type.I1, scope.condition(1), burnFuel());
                branch(again, labels.get(Math.max(0, block - choose.below(4))), onward, onward);
            }
            default -> branch(scope.condition(2), onward, later(labels, block), onward);
        }
    }

    private void writeSwitch(Supplier<String> targets, String otherwise, String simpler) {
        if (choose.uses(Topic.COMPUTED_GOTO) && !choose.oneIn(4)) {
            writeComputedGoto(targets, otherwise, simpler);
            return;
        }
        Type type = choose.among(List.of(Type.I32, Type.I32, Type.I8, Type.I64));
        int lowest = choose.among(List.of(0, 0, -3, 124));
        String few = draft.binary("and", type, scope.expressions.of(type, 1), "7");
        String value = draft.binary("add", type, few, splat(type, lowest));
        String cases = Stream.of(0, 1, 2, 3, 5, 6, 7)
                .filter(_ -> !choose.oneIn(3))
                .map(number -> type + " " + splat(type, lowest + number) + ", label %" + targets.get())
                .collect(Collectors.joining(" "));
        draft.effect("switch " + type + " " + value + ", label %" + otherwise + " [" + cases + "]");
        draft.close("  br label %" + simpler + "\n");
    }

    private void writeComputedGoto(Supplier<String> targets, String otherwise, String simpler) {
        String labels = "label %" + otherwise;
        String address = "blockaddress(" + function + ", %" + otherwise + ")";
        for (int i = choose.below(3); i >= 0; i--) {
            String target = targets.get();
            labels += ", label %" + target;
            address = draft.value("select i1 %s, ptr blockaddress(%s, %%%s), ptr %s"
                    .formatted(scope.condition(1), function, target, address));
        }
        draft.effect("indirectbr ptr " + address + ", [" + labels + "]");
        draft.close("  br label %" + simpler + "\n");
    }

    private String later(List<String> labels, int block) {
        return labels.get(Math.min(labels.size() - 1, block + 1 + (choose.oneIn(2) ? 0 : choose.below(4))));
    }
}
