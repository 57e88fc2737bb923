package wavesmith.compiler.finish;

import static wavesmith.compiler.finish.Counter.*;
import static wavesmith.isa.Opcodes.*;

import wavesmith.compiler.code.Accesses;
import wavesmith.compiler.code.CodeBlock;
import wavesmith.compiler.code.CodeFunction;
import wavesmith.compiler.code.Marks;
import wavesmith.compiler.code.ResourceUse;
import wavesmith.isa.Feature;
import wavesmith.isa.Format;
import wavesmith.isa.Generation;
import wavesmith.isa.Instruction;
import wavesmith.isa.Opcode;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;
import wavesmith.isa.Trait;
import wavesmith.isa.WaitCounter;

/**
 * Puts the weakest sufficient {@code s_waitcnt} before each instruction that touches a register still being loaded, and
 * settles the soft waits of the memory model.
 *
 * <p>By the calling convention a function waits for everything when it starts and before it returns, and a caller
 * waits for nothing. Stores that have a counter of their own are exempt, so any may be pending after a call.
 */
final class Waits extends ForwardFlow<Waits.Pending> {
    record Pending(Counter.State vector, Counter.State shared, Counter.State stores) {}

    private static final int[] NO_DEFS = {};
    private static final int RELEASE_VGPRS_MESSAGE = 3;
    private static final int ANTICIPATED = 7;

    private final Target target;
    private final boolean releasesVgprs;
    /** vmcnt. */
    private final Counter vector;
    /** lgkmcnt. */
    private final Counter shared;
    /** vscnt; idle on targets that count stores on vmcnt. */
    private final Counter stores;

    // The counts to wait for before the next instruction.
    private int vectorCount = NO_WAIT;
    private int sharedCount = NO_WAIT;
    private int storeCount = NO_WAIT;

    private Waits(CodeFunction function) {
        target = function.target();
        releasesVgprs = gainsFromEarlyRelease(function);
        vector = new Counter(WaitCounter.VM.limit(target));
        shared = new Counter(WaitCounter.LGKM.limit(target));
        stores = new Counter(WaitCounter.VM.limit(target));
    }

    static void run(CodeFunction function) {
        Waits waits = new Waits(function);
        if (!function.isKernel()) {
            CodeBlock prologue = function.newBlock();
            prologue.add(Instruction.of(S_WAITCNT).withOffset(WaitCounter.pack(function.target(), 0, 0, 0)));
            function.layout().addFirst(prologue);
        }
        boolean callersStores = !function.isKernel() && function.target().has(Feature.STORE_COUNTER);
        State stores = callersStores ? State.of(ANY | SCRATCH) : State.IDLE;
        waits.flow(function, new Pending(State.IDLE, State.IDLE, stores));
    }

    /** A wave keeps its registers until its stores are done, which matters where registers limit the occupancy. */
    private static boolean gainsFromEarlyRelease(CodeFunction function) {
        Target target = function.target();
        if (!function.isKernel() || !target.generation().atLeast(Generation.GFX11)) {
            return false;
        }
        ResourceUse use = function.resources();
        return target.occupancyForVgprs(use.vgprs()) < target.maxOccupancy();
    }

    @Override
    Pending join(Pending known, Pending incoming) {
        State vectorState = known.vector.join(incoming.vector);
        State sharedState = known.shared.join(incoming.shared);
        State storeState = known.stores.join(incoming.stores);
        boolean same = vectorState == known.vector && sharedState == known.shared && storeState == known.stores;
        return same ? known : new Pending(vectorState, sharedState, storeState);
    }

    @Override
    Pending rewrite(CodeBlock block, Pending entry, CodeBlock out) {
        vector.restore(entry.vector);
        shared.restore(entry.shared);
        stores.restore(entry.stores);
        for (int i = 0; i < block.size(); i++) {
            Instruction instruction = block.get(i);
            if (Marks.has(instruction, Marks.SOFT_WAIT)) {
                requireAccesses(instruction.tag);
                continue;
            }
            if (vector.has(ANY) || shared.has(ANY) || stores.has(ANY)) {
                require(instruction);
                if (vectorCount != NO_WAIT || sharedCount != NO_WAIT) {
                    anticipate(block, i);
                }
                emitWait(out);
            }
            if (releasesVgprs && instruction.opcode.id() == S_ENDPGM && stores.has(ANY) && !stores.has(SCRATCH)) {
                // The hardware needs one instruction between earlier work and the message.
                out.add(Instruction.of(S_NOP));
                out.add(Instruction.of(S_SENDMSG).withOffset(RELEASE_VGPRS_MESSAGE));
            }
            out.add(instruction);
            if (!Effects.isValu(instruction)) {
                issue(instruction);
            }
        }
        emitWait(out);
        return new Pending(vector.save(), shared.save(), stores.save());
    }

    /** Makes one wait serve the next few instructions too. At worst they lose their overlap with the loads. */
    private void anticipate(CodeBlock block, int waiting) {
        int end = Math.min(block.size(), waiting + 1 + ANTICIPATED);
        for (int i = waiting + 1; i < end && isQuick(block.get(i - 1)); i++) {
            require(block.get(i));
        }
    }

    /** Whether little is lost if this instruction starts later. */
    private static boolean isQuick(Instruction instruction) {
        Opcode opcode = instruction.opcode;
        return !opcode.has(Trait.LOAD)
                && !opcode.has(Trait.MATRIX)
                && !opcode.has(Trait.WAIT)
                && !Effects.mayReadAnyRegister(instruction)
                && opcode.id() != S_BARRIER;
    }

    private void requireAccesses(int accesses) {
        boolean storesOnVector = (accesses & Accesses.VECTOR_STORES) != 0 && vector.has(STORE);
        if ((accesses & Accesses.VECTOR_LOADS) != 0 || storesOnVector) {
            vectorCount = Math.min(vectorCount, vector.countForAll());
        }
        if ((accesses & Accesses.VECTOR_STORES) != 0) {
            storeCount = stores.countForAll();
        }
        if ((accesses & Accesses.LDS) != 0) {
            sharedCount = Math.min(sharedCount, shared.countForAll());
            vectorCount = Math.min(vectorCount, vector.countFor(LDS_SLOT, 1));
        }
    }

    private void require(Instruction instruction) {
        Opcode opcode = instruction.opcode;
        for (Instruction half = instruction; half != null; half = half.partner) {
            if (vector.has(ANY)) {
                requireVectorLoads(half);
            }
            if (shared.has(ANY)) {
                sharedCount =
                        Math.min(sharedCount, Math.min(shared.countFor(half.defs), shared.countFor(half.sources)));
            }
        }
        if (opcode.has(Trait.READS_VCC)) {
            sharedCount = Math.min(sharedCount, shared.countFor(Operand.VCC_LO, 2));
        }
        if (opcode.format() == Format.DS || opcode.format() == Format.FLAT) {
            vectorCount = Math.min(vectorCount, vector.countFor(LDS_SLOT, 1));
        }
        if (opcode.has(Trait.STORE) && opcode.format() != Format.DS && shared.has(OVERTAKEABLE)) {
            sharedCount = 0;
        }
        boolean returns = opcode.id() == S_SETPC_B64;
        if (returns || (opcode.has(Trait.READS_M0) && (Effects.isValu(instruction) || Effects.isSalu(instruction)))) {
            requireAccesses(Accesses.VECTOR_LOADS | Accesses.LDS);
        } else if (opcode.id() == S_BARRIER && !target.has(Feature.BARRIER_LEAVES_COUNTERS)) {
            requireAccesses(Accesses.ALL);
        }
    }

    private void requireVectorLoads(Instruction instruction) {
        boolean inOrder = fillsInOrder(instruction);
        // A load into half a register leaves the other half alone without reading it.
        int unread = inOrder && !instruction.opcode.has(Trait.STORE) ? instruction.opcode.tiedSource() : -1;
        for (int i = 0; i < instruction.sources.length; i++) {
            int source = instruction.sources[i];
            if (i != unread) {
                vectorCount = Math.min(vectorCount, vector.countFor(Effects.slot(source), Effects.width(source)));
            }
        }
        if (!inOrder) {
            vectorCount = Math.min(vectorCount, vector.countFor(instruction.defs));
        }
    }

    /** Whether this is a load that writes its registers after all pending loads have written theirs. */
    private boolean fillsInOrder(Instruction instruction) {
        Opcode opcode = instruction.opcode;
        return opcode.format().isVectorMemory()
                && opcode.format() != Format.FLAT
                && !vector.has(UNORDERED | (opcode.has(Trait.SAMPLER) ? UNSAMPLED : SAMPLED));
    }

    private void emitWait(CodeBlock out) {
        if (vectorCount != NO_WAIT || sharedCount != NO_WAIT) {
            out.add(Instruction.of(S_WAITCNT).withOffset(WaitCounter.pack(target, vectorCount, NO_WAIT, sharedCount)));
            vector.waitFor(vectorCount);
            shared.waitFor(sharedCount);
            vectorCount = NO_WAIT;
            sharedCount = NO_WAIT;
        }
        if (storeCount != NO_WAIT) {
            out.add(Instruction.of(S_WAITCNT_VSCNT, Operand.sgpr(Operand.NULL, 1)));
            stores.waitFor(0);
            storeCount = NO_WAIT;
        }
    }

    private void issue(Instruction instruction) {
        Format format = instruction.opcode.format();
        if (format.isVectorMemory()) {
            issueVectorMemory(instruction);
        } else if (format == Format.DS) {
            shared.issue(ANY, instruction.defs);
        } else if (format == Format.SMEM) {
            shared.issue(
                    UNORDERED | (Marks.has(instruction, Marks.OVERWRITTEN_LATER) ? OVERTAKEABLE : 0), instruction.defs);
        } else {
            issueScalar(instruction);
        }
    }

    private void issueVectorMemory(Instruction instruction) {
        Opcode opcode = instruction.opcode;
        Format format = opcode.format();
        Counter storeCounter = target.has(Feature.STORE_COUNTER) ? stores : vector;
        if (opcode.has(Trait.CACHE_CONTROL)) {
            if (opcode.id() == BUFFER_WBL2) {
                storeCounter.note(STORE);
            }
            return;
        }
        // A flat access goes either to LDS or to memory, and lowers the other counter at once.
        int order = format == Format.FLAT ? UNORDERED : 0;
        if (format == Format.FLAT) {
            shared.issue(UNORDERED, instruction.defs);
        }
        if (Effects.loadsIntoLds(instruction)) {
            vector.issue(UNSAMPLED, NO_DEFS);
            vector.fillLds();
        } else if (instruction.defs.length > 0 && instruction.defs[0] != Operand.NONE) {
            int kind = opcode.has(Trait.SAMPLER) ? SAMPLED : UNSAMPLED;
            vector.issue(order | kind | (opcode.has(Trait.STORE) ? STORE : 0), instruction.defs);
        } else {
            boolean scratch = format == Format.SCRATCH || format == Format.FLAT;
            storeCounter.issue(order | STORE | (scratch ? SCRATCH : 0), NO_DEFS);
        }
    }

    private void issueScalar(Instruction instruction) {
        switch (instruction.opcode.id()) {
            case S_WAITCNT -> {
                vector.waitFor(WaitCounter.VM.unpack(target, instruction.offset));
                shared.waitFor(WaitCounter.LGKM.unpack(target, instruction.offset));
            }
            case S_WAITCNT_VSCNT -> {
                if (Operand.isNull(instruction.sources[0])) {
                    stores.waitFor(instruction.offset & 0xffff);
                }
            }
            case S_SWAPPC_B64 -> {
                vector.waitFor(0);
                shared.waitFor(0);
                if (target.has(Feature.STORE_COUNTER)) {
                    stores.note(SCRATCH);
                }
            }
            case S_SENDMSG, S_SENDMSGHALT, S_SENDMSG_RTN_B32, S_SENDMSG_RTN_B64 ->
                shared.issue(UNORDERED, instruction.defs);
            default -> {}
        }
    }
}
