package wavesmith.compiler.machine.finish;

import static wavesmith.compiler.machine.finish.Scoreboard.*;
import static wavesmith.isa.Opcodes.*;

import wavesmith.compiler.object.code.Accesses;
import wavesmith.compiler.object.code.CodeBlock;
import wavesmith.compiler.object.code.CodeFunction;
import wavesmith.compiler.object.code.Marks;
import wavesmith.isa.Feature;
import wavesmith.isa.Format;
import wavesmith.isa.Generation;
import wavesmith.isa.Instruction;
import wavesmith.isa.MemoryShapes;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Opcode;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;
import wavesmith.isa.Trait;

/**
 * Puts a wait before each instruction that touches a register still being loaded, and settles the soft waits of the
 * memory model. The state has one entry for each of the target's counters.
 *
 * <p>By the calling convention a function waits for everything when it starts and before it returns, and a caller
 * waits for nothing. Stores that have a counter of their own are exempt, so any may be pending after a call.
 */
public final class WaitInsertion extends ForwardFlow<Scoreboard.State[]> {
    private static final int[] NO_DEFS = {};
    private static final int RELEASE_VGPRS_MESSAGE = 3;
    private static final int SYSTEM_SCOPE = 3;
    private static final int ANTICIPATED = 7;

    private final Target target;
    private final boolean releasesVgprs;
    private final WaitCounters counters;

    private WaitInsertion(CodeFunction function) {
        target = function.target();
        releasesVgprs = gainsFromEarlyRelease(function);
        counters = new WaitCounters(target, RegisterEffects.slots(function));
    }

    public static void run(CodeFunction function) {
        WaitInsertion waits = new WaitInsertion(function);
        if (!function.isKernel()) {
            CodeBlock prologue = function.newBlock();
            waits.counters.emitOpeningWait(prologue);
            function.layout().addFirst(prologue);
            waits.crossCall();
        }
        waits.flow(function, waits.save());
    }

    /** A wave keeps its registers until its stores are done, which matters where registers limit the occupancy. */
    private static boolean gainsFromEarlyRelease(CodeFunction function) {
        Target target = function.target();
        return function.isKernel()
                && target.generation().atLeast(Generation.GFX11)
                && target.simd().occupancyForVgprs(function.registers(Operand.VGPR))
                        < target.simd().maxOccupancy();
    }

    @Override
    State[] join(State[] known, State[] incoming) {
        State[] joined = known;
        for (int i = 0; i < known.length; i++) {
            State state = known[i].join(incoming[i]);
            if (state != known[i]) {
                joined = joined == known ? known.clone() : joined;
                joined[i] = state;
            }
        }
        return joined;
    }

    private State[] save() {
        State[] states = new State[counters.all.length];
        for (int i = 0; i < states.length; i++) {
            states[i] = counters.all[i].save();
        }
        return states;
    }

    @Override
    State[] rewrite(CodeBlock block, State[] entry, BlockEdit edit) {
        for (int i = 0; i < entry.length; i++) {
            counters.all[i].restore(entry[i]);
        }
        boolean mustWait = false;
        for (int i = 0; i < block.size(); i++) {
            Instruction instruction = block.get(i);
            if (Marks.has(instruction, Marks.SOFT_WAIT)) {
                requireAccesses(instruction.tag);
                edit.at(i).drop();
                mustWait = true;
            } else if (mustWait || mayConcernCounters(instruction)) {
                if (counters.anyPending()) {
                    waitBefore(block, i, edit.at(i));
                }
                issue(instruction);
                mustWait = instruction.opcode.has(Trait.NEEDS_GDS)
                        || instruction.opcode.id() == S_BARRIER_SIGNAL_ISFIRST
                        || instruction.opcode.id() == S_BARRIER_LEAVE;
            }
        }
        counters.emitWaits(edit.at(block.size()));
        return save();
    }

    /** Most instructions are plain arithmetic on registers that no load is about to fill. */
    private boolean mayConcernCounters(Instruction instruction) {
        if (!isArithmetic(instruction.opcode)) {
            return true;
        }
        long loading = counters.footprint();
        return loading != 0 && (loading & RegisterEffects.footprint(instruction)) != 0;
    }

    private static boolean isArithmetic(Opcode opcode) {
        return (opcode.isVectorAlu() || opcode.format() == Format.SOP2 || opcode.format() == Format.SOPC)
                && !opcode.has(Trait.READS_VCC)
                && !opcode.has(Trait.READS_M0);
    }

    private void waitBefore(CodeBlock block, int index, BlockEdit out) {
        Instruction instruction = block.get(index);
        require(instruction);
        Scoreboard stores = counters.stores;
        if (counters.anyRequired()) {
            // One wait serves the next few instructions too. At worst they lose their overlap with the loads.
            int end = Math.min(block.size(), index + 1 + ANTICIPATED);
            for (int i = index + 1; i < end && isQuick(block.get(i - 1)); i++) {
                require(block.get(i));
            }
            counters.emitWaits(out);
        }
        if (releasesVgprs && instruction.opcode.id() == S_ENDPGM && stores.has(ANY) && !stores.has(SCRATCH)) {
            // The hardware needs one instruction between earlier work and the message.
            out.add(Instruction.of(S_NOP));
            out.add(Instruction.of(S_SENDMSG).withOffset(RELEASE_VGPRS_MESSAGE));
        }
    }

    /** Whether little is lost if this instruction starts later. */
    private static boolean isQuick(Instruction instruction) {
        Opcode opcode = instruction.opcode;
        // A load that fills the second half of a register has nothing to start before its wait anyway.
        return (!opcode.has(Trait.LOAD) || opcode.tiedSource() >= 0)
                && !opcode.has(Trait.MATRIX)
                && !opcode.has(Trait.WAIT)
                && !RegisterEffects.isOpaque(instruction);
    }

    private void requireAccesses(int accesses) {
        if ((accesses & Accesses.VECTOR_LOADS) != 0) {
            counters.loads.requireAll();
            counters.samples.requireAll();
            counters.rays.requireAll();
        }
        if ((accesses & Accesses.VECTOR_STORES) != 0 && counters.stores.has(STORE)) {
            counters.stores.requireAll();
        }
        if ((accesses & Accesses.LDS) != 0) {
            counters.lds.requireAll();
            counters.loads.requireLds();
            requireOvertakeable();
        }
    }

    private void requireOvertakeable() {
        if (counters.scalar.has(OVERTAKEABLE)) {
            counters.scalar.requireAll();
        }
    }

    private void require(Instruction instruction) {
        for (Scoreboard counter : counters.all) {
            if (counter.has(LOAD) && counter.required() != 0) {
                requireRegisters(counter, instruction);
            }
        }
        if (!isArithmetic(instruction.opcode)) {
            requireUnnamed(instruction);
        }
    }

    /** Asks for what an instruction needs besides its operands. */
    private void requireUnnamed(Instruction instruction) {
        Opcode opcode = instruction.opcode;
        if (opcode.id() == S_TRAP && target.has(Feature.QUEUE_FACTS_IN_MEMORY)) {
            counters.scalar.requireAll();
        }
        if (opcode.has(Trait.READS_VCC)) {
            counters.scalar.require(counters.scalar.writerOf(RegisterEffects.VCC));
        }
        if (RegisterEffects.mayReachLds(instruction)) {
            counters.loads.requireLds(instruction);
        }
        if (opcode.has(Trait.NEEDS_GDS)) {
            // It may be refused and tried again, so it stands alone between two waits.
            counters.lds.requireAll();
        }
        if (opcode.has(Trait.STORE) && opcode.format() != Format.DS) {
            requireOvertakeable();
            // gfx12 needs all earlier accesses to be complete before a plain store at system scope.
            if (!opcode.has(Trait.ATOMIC)
                    && target.has(Feature.SYSTEM_STORES_OVERTAKE)
                    && Modifiers.get(instruction.modifiers, Modifiers.SCOPE) == SYSTEM_SCOPE) {
                requireAccesses(Accesses.VECTOR_LOADS | Accesses.VECTOR_STORES);
                counters.scalar.requireAll();
            }
        }

        if (opcode.id() == S_SETPC_B64
                || (RegisterEffects.isIndexedByM0(instruction) && !namesWholeVector(instruction))) {
            requireAccesses(Accesses.VECTOR_LOADS | Accesses.LDS);
            counters.scalar.requireAll();
            if (counters.storeData != null) {
                counters.storeData.requireAll();
            }
        } else if (opcode.id() == S_BARRIER && !target.has(Feature.BARRIER_LEAVES_COUNTERS)) {
            requireAccesses(Accesses.ALL);
        }
    }

    /** The compiler's own indexed moves do, at this stage. */
    private static boolean namesWholeVector(Instruction move) {
        return move.defs.length > 0
                && Operand.isVgpr(move.defs[0])
                && Operand.width(move.defs[0]) + Operand.width(move.sources[0]) > 2;
    }

    private void requireRegisters(Scoreboard counter, Instruction instruction) {
        boolean inOrder = counter == counters.loads && fillsInOrder(instruction);
        // A load into half a register leaves the other half alone without reading it.
        int unread = inOrder && !instruction.opcode.has(Trait.STORE) ? instruction.opcode.tiedSource() : -1;
        int youngest = 0;
        for (Instruction half = instruction; half != null; half = half.partner) {
            for (int i = 0; i < half.sources.length && counter != counters.storeData; i++) {
                youngest = i == unread ? youngest : Math.max(youngest, counter.writerOf(half.sources[i]));
            }
            for (int i = 0; i < half.defs.length && !inOrder; i++) {
                youngest = Math.max(youngest, counter.writerOf(half.defs[i]));
            }
        }
        counter.require(youngest);
    }

    /** Whether this is a load that writes its registers after all pending loads have written theirs. */
    private boolean fillsInOrder(Instruction instruction) {
        Opcode opcode = instruction.opcode;
        return opcode.format().isVectorMemory()
                && !RegisterEffects.isGeneric(instruction)
                && !target.has(Feature.SPLIT_WAIT_COUNTERS)
                && !(RegisterEffects.isSample(opcode) && target.has(Feature.POINT_SAMPLE_SHORTCUT))
                && !counters.loads.has(UNORDERED | ((SAMPLED | UNSAMPLED | RAY) & ~loadKind(opcode)));
    }

    private static int loadKind(Opcode opcode) {
        return opcode.has(Trait.BVH) ? RAY : RegisterEffects.isSample(opcode) ? SAMPLED : UNSAMPLED;
    }

    private void issue(Instruction instruction) {
        Opcode opcode = instruction.opcode;
        if (opcode.has(Trait.ASYNC) || opcode.has(Trait.HINT)) {
            // Only the program's own waits watch a copy, and nothing counts a prefetch.
            return;
        }
        if (opcode.format().isVectorMemory()) {
            issueVectorMemory(instruction);
        } else if (opcode.format() == Format.DS) {
            counters.lds.issue(ANY, instruction.defs);
            if (opcode.has(Trait.NEEDS_GDS)) {
                counters.lds.requireAll();
            }
        } else if (opcode.format() == Format.SMEM) {
            int overtakeable = Marks.has(instruction, Marks.OVERWRITTEN_LATER) ? OVERTAKEABLE : 0;
            counters.scalar.issue(UNORDERED | overtakeable, instruction.defs);
        } else if (opcode.has(Trait.WAIT)) {
            counters.observe(instruction);
        } else {
            switch (opcode.id()) {
                case S_SWAPPC_B64 -> crossCall();
                case S_GET_BARRIER_STATE, S_SENDMSG, S_SENDMSGHALT, S_SENDMSG_RTN_B32, S_SENDMSG_RTN_B64 ->
                    counters.scalar.issue(UNORDERED, instruction.defs);
                case S_BARRIER_SIGNAL_ISFIRST, S_BARRIER_LEAVE -> {
                    // Its answer arrives in SCC like a scalar load's, and nearly any scalar instruction touches that.
                    counters.scalar.issue(UNORDERED, NO_DEFS);
                    counters.scalar.requireAll();
                }
                default -> {}
            }
        }
    }

    private void crossCall() {
        for (Scoreboard counter : counters.all) {
            counter.waitFor(0);
        }
        if (target.has(Feature.STORE_COUNTER)) {
            counters.stores.note(STORE | SCRATCH);
        }
    }

    private void issueVectorMemory(Instruction instruction) {
        Opcode opcode = instruction.opcode;
        Format format = opcode.format();
        // A flat access goes either to LDS or to memory, and lowers the other counter at once.
        int order = RegisterEffects.isGeneric(instruction) ? UNORDERED : 0;
        if (counters.storeData != null && opcode.has(Trait.STORE)) {
            counters.storeData.issue(ANY, new int[] {instruction.sources[MemoryShapes.dataSource(format)]});
        }
        if (order != 0) {
            counters.lds.issue(UNORDERED, instruction.defs);
        }
        if (opcode.has(Trait.CACHE_CONTROL)) {
            switch (opcode.id()) {
                case BUFFER_WBL2, GLOBAL_WB, GLOBAL_WBINV -> counters.stores.note(STORE);
                case GLOBAL_INV -> counters.loads.note(ANY);
                default -> {}
            }
        } else if (RegisterEffects.loadsIntoLds(instruction)) {
            counters.loads.issue(UNSAMPLED, NO_DEFS);
            counters.loads.fillLds(instruction);
        } else if (opcode.has(Trait.BVH)) {
            counters.rays.issue(RAY, instruction.defs);
        } else if (RegisterEffects.isSample(opcode)) {
            counters.samples.issue(SAMPLED, instruction.defs);
        } else if (instruction.defs.length > 0 && instruction.defs[0] != Operand.NONE) {
            counters.loads.issue(order | UNSAMPLED | (opcode.has(Trait.STORE) ? STORE : 0), instruction.defs);
        } else {
            boolean scratch = format == Format.SCRATCH || format == Format.FLAT;
            counters.stores.issue(order | STORE | (scratch ? SCRATCH : 0), NO_DEFS);
        }
    }
}
