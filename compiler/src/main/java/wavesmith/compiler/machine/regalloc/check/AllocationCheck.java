package wavesmith.compiler.machine.regalloc.check;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import wavesmith.compiler.abi.Convention;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Bindings;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Operand;

/**
 * Checks that after one round of allocation every operand still has its meaning.
 *
 * <p>Each use <em>demands</em> that a place holds a meaning. Demands travel backwards along every path, through moves,
 * spills and phis, until an instruction writes the place; that must be the one which defines the meaning.
 */
public final class AllocationCheck {
    // Places are registers by their operand kind, and these.
    private static final int STACK = 8;
    private static final int LANE = 9;

    private record Place(int kind, int number) {
        static Place of(int operand, int dword) {
            return new Place(Operand.kind(operand), Operand.number(operand) + dword);
        }
    }

    private record Demand(Place place, Meaning meaning) {}

    private final Function function;
    private final Original original;
    private final Set<Bank> banks;
    private final Map<Place, List<Meaning>> demands = new LinkedHashMap<>();

    /** Remembers a function that is about to have the values of these banks allocated. */
    public AllocationCheck(Function function, Set<Bank> banks) {
        this.function = function;
        this.original = new Original(function);
        this.banks = banks;
    }

    /**
     * Checks the function as it is now.
     *
     * @throws IllegalStateException if the allocation is wrong
     */
    public void check() {
        List<Set<Demand>> seen = new ArrayList<>();
        Block[] blocks = new Block[function.blockCount()];
        TreeMap<Integer, List<Demand>> work = new TreeMap<>();
        int[] ranks = new int[blocks.length];
        for (Block block : function.blocks()) {
            ranks[block.id()] = seen.size();
            work.put(seen.size(), new ArrayList<>());
            blocks[seen.size()] = block;
            seen.add(new HashSet<>());
        }
        boolean[] isScanned = new boolean[blocks.length];
        while (!work.isEmpty()) {
            Map.Entry<Integer, List<Demand>> next = work.pollLastEntry();
            Block block = blocks[next.getKey()];
            next.getValue().forEach(demand -> demand(demand.place, demand.meaning));
            scan(block, !isScanned[next.getKey()]);
            isScanned[next.getKey()] = true;
            for (int edge = 0; edge < block.predecessors().size(); edge++) {
                int rank = ranks[block.predecessor(edge).id()];
                for (Demand demand : demandsOnEdge(block, edge)) {
                    if (seen.get(rank).add(demand)) {
                        work.computeIfAbsent(rank, unused -> new ArrayList<>()).add(demand);
                    }
                }
            }
            if (block.predecessors().isEmpty() && !demands.isEmpty()) {
                throw fault(block.terminator(), "nothing defines " + demands);
            }
            demands.clear();
        }
    }

    private List<Demand> demandsOnEdge(Block block, int edge) {
        List<Demand> translated = new ArrayList<>();
        demands.forEach((place, meanings) -> {
            for (Meaning meaning : meanings) {
                translated.add(new Demand(
                        place,
                        meaning instanceof Meaning.Defined(Node phi, int dword) && original.isPhiOf(phi, block)
                                ? original.meaning(original.argument(phi, edge), dword)
                                : meaning));
            }
        });
        return translated;
    }

    private void demand(Place place, Meaning meaning) {
        if (!(meaning instanceof Meaning.Undefined)) {
            List<Meaning> meanings = demands.computeIfAbsent(place, unused -> new ArrayList<>(1));
            if (!meanings.contains(meaning)) {
                meanings.add(meaning);
            }
        }
    }

    private List<Meaning> take(Place place) {
        return Objects.requireNonNullElse(demands.remove(place), List.of());
    }

    private boolean isOurs(Bank bank) {
        return banks.contains(bank);
    }

    private void scan(Block block, boolean withUses) {
        for (Node node = block.last(); node != null; node = node.previous()) {
            if (isOurs(node.bank()) && !node.type().isVoid() && node.register() == Operand.NONE) {
                throw fault(node, "it has no register");
            }
            if (original.has(node) || (node.is(Op.RESULT) && original.has(node.arg(0)))) {
                define(node);
                if (withUses) {
                    use(node);
                    OperandConstraints.check(function, node);
                }
            } else if (node.is(Op.MACHINE)) {
                move(node);
            }
        }
    }

    private void define(Node node) {
        for (int dword = 0; dword < Operand.width(node.register()); dword++) {
            expect(node, Place.of(node.register(), dword), new Meaning.Defined(node, dword));
        }
        if (node.is(Op.CALL)) {
            for (Place place : demands.keySet()) {
                if (place.kind < STACK && !Convention.isCalleeSaved(function.target(), place.kind, place.number)) {
                    throw fault(node, "it clobbers " + place);
                }
            }
        } else if (node.is(Op.INLINE_ASM)) {
            for (int clobber : node.detail(Bindings.class).clobbers()) {
                for (int dword = 0; dword < Operand.width(clobber); dword++) {
                    expect(node, Place.of(clobber, dword), new Meaning.Undefined());
                }
            }
        }
    }

    private void expect(Node writer, Place place, Meaning written) {
        for (Meaning meaning : take(place)) {
            if (!meaning.equals(written)
                    && !(written instanceof Meaning.Constant bits && original.isAlways(meaning, bits))) {
                throw fault(writer, "it puts " + written + " in " + place + ", where " + meaning + " is needed");
            }
        }
    }

    private void use(Node node) {
        for (int i = 0; i < node.argCount() && !node.is(Op.RESULT); i++) {
            Node before = original.argument(node, i);
            Node now = node.arg(i);
            if (now == before && now.isPlaced() && isOurs(now.bank())) {
                throw fault(node, "argument " + i + " has no register");
            }
            if (now != before && now.is(Op.REGISTER)) {
                if (Operand.width(now.register()) != function.width(before)) {
                    throw fault(node, "argument " + i + " has changed its width");
                }
                for (int dword = 0; dword < function.width(before); dword++) {
                    demand(Place.of(now.register(), dword), original.meaning(before, dword));
                }
            }
        }
    }

    /** Follows the demands through an instruction that the allocator made. */
    private void move(Node node) {
        int to = node.register();
        if (node.opcode().format() == function.target().stackFormat()) {
            moveThroughStack(node);
        } else if (node.isMachine(Opcodes.V_WRITELANE_B32)) {
            pass(lane(to, node.arg(1)), Place.of(node.arg(0).register(), 0));
        } else if (node.isMachine(Opcodes.V_READLANE_B32)) {
            pass(Place.of(to, 0), lane(node.arg(0).register(), node.arg(1)));
        } else if (node.isMachine(Opcodes.V_SWAP_B32)) {
            Place first = Place.of(to, 0);
            Place second = Place.of(node.arg(0).register(), 0);
            List<Meaning> held = take(second);
            pass(first, second);
            held.forEach(meaning -> demand(first, meaning));
        } else {
            for (int dword = 0; dword < Operand.width(to); dword++) {
                moveDword(node, dword);
            }
        }
    }

    private void moveDword(Node move, int dword) {
        Node from = move.arg(0);
        Place to = Place.of(move.register(), dword);
        if (!from.is(Op.REGISTER)) {
            expect(move, to, original.meaning(from, dword));
            return;
        }
        Place source = Place.of(from.register(), dword);
        for (Meaning meaning : take(to)) {
            if (!(meaning instanceof Meaning.Reserved(int register, int part)
                    && source.equals(Place.of(register, part)))) {
                demand(source, meaning);
            }
        }
    }

    private void moveThroughStack(Node access) {
        boolean isStore = access.type().isVoid();
        int registers = isStore ? access.arg(access.argCount() - 1).register() : access.register();
        Node base = access.arg(access.opcode().format().isBuffer() ? 2 : 1);
        base = base.isMachine(Opcodes.S_MUL_I32) ? base.arg(0) : base;
        long offset = access.immediate()
                + (base.isPlaced() ? base.arg(base.argCount() - 1).immediate() : 0);
        if (offset + 4L * Operand.width(registers) > function.frame().size()) {
            throw fault(access, "it reaches beyond the frame");
        }
        for (int dword = 0; dword < Operand.width(registers); dword++) {
            Place memory = new Place(STACK, (int) offset + 4 * dword);
            Place register = Place.of(registers, dword);
            pass(isStore ? memory : register, isStore ? register : memory);
        }
    }

    private Place lane(int vgpr, Node select) {
        return new Place(LANE, Operand.number(vgpr) * function.target().waveSize() + (int) select.immediate());
    }

    private void pass(Place to, Place from) {
        take(to).forEach(meaning -> demand(from, meaning));
    }

    private IllegalStateException fault(Node node, String problem) {
        return fault(function, node, problem);
    }

    static IllegalStateException fault(Function function, Node node, String problem) {
        return new IllegalStateException("wrong allocation of " + function + " at " + node + ": " + problem);
    }
}
