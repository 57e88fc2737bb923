package wavesmith.compiler.fuzz;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import wavesmith.compiler.fuzz.Flow.Company;
import wavesmith.compiler.fuzz.Scope.Variable;
import wavesmith.compiler.ir.Type;

/** Writes the loops that optimizers look for: counted, over arrays, with sums and with conditions that do not change. */
final class ArrayLoops {
    private static final int DEEPEST = 2;
    private static final List<Type> COUNTERS =
            List.of(Type.I8, Type.I16, Type.I32, Type.I32, Type.I32, Type.I64, Type.I64);

    private final Scope scope;
    private final Choices choose;
    private final Draft draft;
    private final Flow flow;
    private final TypedArrays arrays;
    private final RestrictedAccesses restricted;
    private final Subscripts subscripts;
    private final ArrayAccesses accesses;
    private final List<Variable> counters = new ArrayList<>();
    private final List<List<RunningTotal>> totals = new ArrayList<>();
    private int depth;

    /** Writes into the entry block. */
    ArrayLoops(Body body, TypedArrays arrays, RestrictedAccesses restricted) {
        this.arrays = arrays;
        this.restricted = restricted;
        this.scope = body.scope;
        this.choose = scope.choose;
        this.draft = scope.draft;
        this.flow = body.flow;
        this.subscripts = new Subscripts(scope, arrays);
        this.accesses = new ArrayAccesses(scope, arrays, subscripts, new AliasNotes(choose, draft, arrays.count()));
        for (int i = 0; i < DEEPEST; i++) {
            counters.add(scope.declareHidden(choose.among(COUNTERS), true, "0"));
            totals.add(Stream.generate(() -> new RunningTotal(scope)).limit(2).toList());
        }
        draft.keep();
    }

    void allowIn(Body body) {
        body.allow(8, Company.UNKNOWN, this::writeLoop);
        body.allow(4, Company.UNKNOWN, accesses::writeRun);
        body.allow(2, Company.UNKNOWN, new AdjacentOperations(scope, arrays, subscripts, accesses)::write);
        body.allow(1, Company.UNKNOWN, () -> restricted.write(scope, arrays, subscripts));
    }

    private void writeLoop(Company outer) {
        if (depth == DEEPEST) {
            accesses.writeRun();
            return;
        }
        Company company = choose.oneIn(2) ? outer : Flow.parted(outer);
        boolean isUniform = company == Company.WORKGROUP || choose.oneIn(2);
        int mostCount =
                depth + flow.depth() > 1 ? 3 : choose.among(depth > 0 ? List.of(3, 7) : List.of(3, 7, 15, 15, 31));
        Variable counter = counters.get(depth);
        CountedLoop plan = CountedLoop.random(choose, counter.type(), mostCount);
        scope.assign(counter, plan.start(scope, number(isUniform, 3)));
        Enumerated count = choose.oneIn(3)
                ? Enumerated.constant(Type.I32, BigInteger.valueOf(mostCount - choose.below(mostCount / 2 + 1)))
                : number(isUniform, mostCount);
        if (choose.oneIn(6)) {
            count.assumeLimit(scope);
        }
        String bound = plan.bound(scope, count);
        List<String> invariants = List.of(
                scope.condition(1),
                draft.binary("icmp ne", Type.I32, number(true, 1).name(), "0"));
        List<RunningTotal> sums = totals.get(depth).subList(0, choose.below(3));
        sums.forEach(RunningTotal::begin);
        subscripts.enterLoop(counter, plan, number(choose.oneIn(2), 3));
        depth++;
        flow.writeCountedLoop(
                plan.isGuarded(),
                () -> draft.binary("icmp " + plan.predicate(), counter.type(), scope.read(counter), bound),
                exit -> {
                    writeBody(company, invariants, sums, exit);
                    subscripts.leaveLoop();
                },
                hints());
        depth--;
        sums.forEach(RunningTotal::end);
        if (choose.oneIn(3)) {
            scope.absorb(counter.type(), scope.read(counter));
        }
    }

    /** An i32 up to a mask, whose limit may be hidden from the compiler. */
    private Enumerated number(boolean isUniform, int mask) {
        String any = isUniform
                ? draft.binary("lshr", Type.I32, "%bits", "" + choose.below(27))
                : draft.binary("add", Type.I32, "%item", scope.expressions.ofOrConstant(Type.I32, 0));
        if (choose.oneIn(2)) {
            return Enumerated.upTo(draft.binary("and", Type.I32, any, "" + mask), mask);
        }
        String shift = "" + Integer.bitCount(mask);
        String upper = draft.binary("mul", Type.I32, draft.binary("lshr", Type.I32, any, shift), "" + ~mask);
        return Enumerated.upTo(draft.binary("add", Type.I32, any, upper), mask);
    }

    /** The second of the invariant conditions is the same in all work items. */
    private void writeBody(Company company, List<String> invariants, List<RunningTotal> sums, String exit) {

        int exitAt = company != Company.WORKGROUP && choose.oneIn(4) ? choose.below(3) : -1;
        for (int i = choose.below(3); i >= 0; i--) {
            if (i == exitAt) {
                flow.writeExit(scope.condition(1), exit);
            }
            int which = choose.below(2);
            Company guarded = which == 1 ? company : Flow.parted(company);
            switch (choose.below(8)) {
                case 0 -> flow.writeGuarded(invariants.get(which), () -> writeStatement(guarded, sums));
                case 1 -> flow.writeEither(invariants.get(which), () -> writeStatement(guarded, sums));
                case 2 -> flow.writeGuarded(subscripts.condition(), () -> writeStatement(Flow.parted(company), sums));
                default -> writeStatement(company, sums);
            }
            draft.close("");
        }
        for (RunningTotal sum : sums) {
            sum.add(accesses);
            draft.close("");
        }
    }

    private void writeStatement(Company company, List<RunningTotal> sums) {
        switch (choose.below(8)) {
            case 0, 1, 2 -> flow.writeStatements(company, 1);
            case 3 -> sums.forEach(sum -> sum.add(accesses));
            case 4 -> restricted.write(scope, arrays, subscripts);
            default -> accesses.writeRun();
        }
    }

    private String hints() {
        String hint = switch (choose.below(10)) {
            case 0, 1 -> "!\"llvm.loop.unroll.count\", i32 " + choose.among(List.of(2, 3, 4, 8));
            case 2, 3 -> "!\"llvm.loop.unroll." + choose.word("enable enable full full disable runtime.disable") + "\"";
            case 4, 5, 6 -> "!\"llvm.loop.mustprogress\"";
            default -> "";
        };
        return hint.isEmpty() ? "" : ", !llvm.loop " + draft.distinctMetadata(", " + draft.metadata(hint));
    }
}
