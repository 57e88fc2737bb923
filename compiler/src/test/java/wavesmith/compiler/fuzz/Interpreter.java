package wavesmith.compiler.fuzz;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.ir.Symbol;
import wavesmith.compiler.ir.Variable;
import wavesmith.isa.Target;

/**
 * Runs one workgroup of a kernel as it was read, one work item at a time. A value is the bits of each of its elements; a
 * struct or an array has one element, its image in memory.
 *
 * <p>Work items pause at barriers, lane operations and backward branches, and those that are earliest in the text go on
 * first. Where branches, loops and calls nest, that brings together exactly the lanes that took the same way.
 */
final class Interpreter {
    private final Target target;
    private final Evaluator evaluator;
    private final Map<Symbol, Integer> addresses = new HashMap<>();
    private final Map<Integer, Code> functions = new HashMap<>();

    Interpreter(Program program, Memory memory, Target target) {
        this.target = target;
        this.evaluator = new Evaluator(memory);
        for (Variable variable : program.variables()) {
            addresses.put(variable, memory.place(Arrays.copyOf(variable.contents(), (int)
                    variable.type().size())));
        }
        program.definitions().forEach(function -> addresses.put(function, memory.place(new byte[0])));
        for (Variable variable : program.variables()) {
            for (Variable.Reference reference : variable.references()) {
                BigInteger address = BigInteger.valueOf(addresses.get(reference.symbol()) + reference.addend());
                memory.write(addresses.get(variable) + reference.offset(), 8 * reference.bytes(), address);
            }
        }
        program.definitions()
                .forEach(function -> functions.put(addresses.get(function), new Code(function, addresses)));
    }

    void run(Function kernel, int items, List<BigInteger> scalars) {
        BigInteger[][] arguments =
                scalars.stream().map(value -> new BigInteger[] {value}).toArray(BigInteger[][]::new);
        List<WorkItem> running = new ArrayList<>();
        for (int item = 0; item < items; item++) {
            running.add(new WorkItem(item, functions, evaluator, addresses.get(kernel), arguments));
        }
        running.removeIf(WorkItem::hasEnded);
        while (!running.isEmpty()) {
            int[] earliest = running.stream()
                    .map(WorkItem::position)
                    .min(Arrays::compare)
                    .orElseThrow();
            List<WorkItem> party = running.stream()
                    .filter(item -> Arrays.equals(item.position(), earliest))
                    .toList();
            if (!party.getFirst().node().op().isTerminator()) {
                meet(party);
            }
            party.forEach(WorkItem::resume);
            running.removeIf(WorkItem::hasEnded);
        }
    }

    private void meet(List<WorkItem> party) {
        int size = target.waveSize();
        for (int next = 0; next < party.size(); ) {
            WorkItem leader = party.get(next);
            WorkItem[] wave = new WorkItem[size];
            for (; next < party.size() && party.get(next).id / size == leader.id / size; next++) {
                wave[party.get(next).id % size] = party.get(next);
            }
            BigInteger[][] results = leader.isInWholeWave() ? inAllLanes(leader, wave) : inActiveLanes(leader, wave);
            for (int lane = 0; lane < size; lane++) {
                if (wave[lane] != null) {
                    wave[lane].receive(results, lane);
                }
            }
        }
    }

    private BigInteger[][] inActiveLanes(WorkItem leader, WorkItem[] wave) {
        if (Code.leavesWholeWave(leader.node())) {
            return leader.operandInAllLanes(0, wave.length);
        }
        BigInteger[][][] operands = new BigInteger[wave.length][][];
        Arrays.setAll(operands, lane -> wave[lane] == null ? null : wave[lane].operands());
        return acrossLanes(leader.node(), operands);
    }

    private BigInteger[][] inAllLanes(WorkItem leader, WorkItem[] wave) {
        Node node = leader.node();
        BigInteger[][] results = new BigInteger[wave.length][];
        if (Code.setsInactive(node)) {
            BigInteger[][] inactive = leader.operandInAllLanes(1, wave.length);
            Arrays.setAll(
                    results,
                    lane -> wave[lane] == null ? inactive[lane] : wave[lane].operands()[0]);
            return results;
        }
        BigInteger[][][] operands = new BigInteger[wave.length][node.argCount()][];
        for (int i = 0; i < node.argCount(); i++) {
            BigInteger[][] operand = leader.operandInAllLanes(i, wave.length);
            for (int lane = 0; lane < wave.length; lane++) {
                operands[lane][i] = operand[lane];
            }
        }
        if (node.is(Op.INTRINSIC) && LaneSemantics.covers(node.intrinsic())) {
            return acrossLanes(node, operands);
        }
        Arrays.setAll(results, lane -> evaluator.apply(node, operands[lane]));
        return results;
    }

    private BigInteger[][] acrossLanes(Node node, BigInteger[][][] operands) {
        return MatrixSemantics.covers(node.intrinsic())
                ? new MatrixSemantics(node, operands, target).results()
                : LaneSemantics.results(node, operands);
    }
}
