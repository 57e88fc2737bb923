package wavesmith.emulator.inspect;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import wavesmith.emulator.execute.DecodedCode;
import wavesmith.emulator.execute.Step;
import wavesmith.emulator.state.Fault;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Trait;
import wavesmith.isa.VgprBanks;
import wavesmith.isa.object.CodeObject;

/** The basic blocks that can be reached from a function's entry, without going into its callees. */
final class FlowGraph {
    /** Instructions that are entered at the first and left at the last. */
    static final class Block {
        static final Comparator<Block> BY_ADDRESS = Comparator.comparingLong(block -> block.address);

        final List<Step> steps = new ArrayList<>();
        final List<Block> successors = new ArrayList<>();
        private final long address;

        private Block(long address) {
            this.address = address;
        }

        /** Returns whether one of the block's instructions is a call, a return or a jump to another function. */
        boolean leavesFunctionAt(Step step) {
            return step.isCall() || (step.opcode.has(Trait.JUMP) && successors.isEmpty());
        }
    }

    private final DecodedCode program;
    private final CodeObject.Range range;
    private final TreeMap<Long, Step> reached = new TreeMap<>();
    private final TreeMap<Long, Block> blocks = new TreeMap<>();
    private final Map<Long, List<Long>> exits = new HashMap<>();
    private final Map<Long, Integer> banksAtStart = new HashMap<>();
    private final Set<Long> referenced = new TreeSet<>();
    private final Map<Long, String> invalid = new TreeMap<>();

    /** Decodes the function that fills a range. */
    FlowGraph(DecodedCode program, CodeObject.Range range) {
        this.program = program;
        this.range = range;
        ArrayDeque<Long> work = new ArrayDeque<>(List.of(range.address()));
        while (!work.isEmpty()) {
            long start = work.pop();
            if (blocks.putIfAbsent(start, new Block(start)) == null) {
                work.addAll(follow(start));
            }
        }
        blocks.forEach(this::fill);
    }

    Block entry() {
        return Objects.requireNonNull(blocks.get(range.address()));
    }

    /** Returns the blocks by ascending address. */
    List<Block> blocks() {
        return List.copyOf(blocks.values());
    }

    /** Returns the instructions by ascending address. */
    List<Step> steps() {
        return blocks.values().stream().flatMap(block -> block.steps.stream()).toList();
    }

    /** Returns whether the function calls or jumps to another, or may return. */
    boolean calls() {
        return reached.values().stream().anyMatch(step -> step.opcode.has(Trait.JUMP));
    }

    /** Returns the addresses that the function computes from its own, among them those of its direct callees. */
    Set<Long> referenced() {
        return referenced;
    }

    /** Returns why execution cannot go on at some addresses that it reaches. */
    Map<Long, String> invalid() {
        return invalid;
    }

    /** Decodes up to the next transfer of control, and returns where that leads. */
    private List<Long> follow(long start) {
        RelativeAddresses addresses = new RelativeAddresses();
        long address = start;
        int banks = banksAtStart.getOrDefault(start, 0);
        // Code that cannot be reached, such as that after a call that never returns, may be left out at the end.
        while (!reached.containsKey(address) && address != range.address() + range.size()) {
            Step step;
            try {
                step = program.at(address).inBanks(banks);
            } catch (Fault fault) {
                invalid.put(address, fault.reason());
                break;
            }
            reached.put(address, step);
            banks = step.opcode.id() == Opcodes.S_SET_VGPR_MSB ? step.instruction.offset & VgprBanks.MODE_BITS : banks;
            addresses.advance(step, referenced::add);
            List<Long> destinations = destinations(step, addresses);
            if (destinations != null) {
                exits.put(address, destinations);
                for (long destination : destinations) {
                    banksAtStart.putIfAbsent(destination, banks);
                }
                return destinations;
            }
            address += step.size;
        }
        return List.of();
    }

    /** Returns null for an instruction that simply goes on to the next. */
    private @Nullable List<Long> destinations(Step step, RelativeAddresses addresses) {
        long next = step.address + step.size;
        if (step.isCall()) {
            return null;
        } else if (step.opcode.has(Trait.BRANCH)) {
            long destination = next + 4L * step.instruction.offset;
            return step.opcode.has(Trait.CONDITIONAL) ? List.of(destination, next) : List.of(destination);
        } else if (step.opcode.has(Trait.JUMP)) {
            long destination = addresses.valueOf(step.instruction.sources[0]);
            return destination != range.address() && range.contains(destination, 1) ? List.of(destination) : List.of();
        }
        boolean traps = step.stem.equals("trap") && step.instruction.offset == 2;
        return traps || step.opcode.has(Trait.ENDS_PROGRAM) || step.stem.equals("code_end") ? List.of() : null;
    }

    private void fill(long start, Block block) {
        for (Step step = reached.get(start); step != null; step = reached.get(step.address + step.size)) {
            block.steps.add(step);
            long next = step.address + step.size;
            List<Long> destinations = exits.getOrDefault(step.address, blocks.containsKey(next) ? List.of(next) : null);
            if (destinations != null) {
                destinations.forEach(
                        destination -> block.successors.add(Objects.requireNonNull(blocks.get(destination))));
                return;
            }
        }
    }
}
