package wavesmith.compiler.machine.finish;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.object.code.CodeBlock;
import wavesmith.compiler.object.code.CodeFunction;
import wavesmith.isa.Encoding;
import wavesmith.isa.Feature;
import wavesmith.isa.Instruction;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Opcode;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Operand;
import wavesmith.isa.OperandRules;
import wavesmith.isa.Target;
import wavesmith.isa.Trait;
import wavesmith.isa.VgprBanks;

/**
 * Joins independent VALU instructions into VOPD pairs. Each candidate looks back at the ones that are still single, and
 * either rises to one of them or pulls it down.
 *
 * <p>Times count instructions through the whole function, so nothing needs clearing between blocks.
 */
public final class DualIssue {
    private static final int MOST_SINGLES = 12;
    private static final int MOST_DISTANCE = 48;

    /** A reader closer than this to a transcendental or cross-lane result needs a wait, which would cost what the pair saves. */
    private static final int HAZARD_DISTANCE = 7;

    private final Target target;
    private final OperandRules rules;
    private final boolean pairsMissCrossLane;
    private final boolean hasWidePairs;
    private final int[] lastWrite;
    private final int[] lastRead;
    /** The earliest time to which a reader of each register may rise. */
    private final int[] readable;
    /** The earliest time at which a pair reads each register without a wait. */
    private final int[] pairable;
    /** The times of the candidates without a partner, oldest first. */
    private final int[] singles = new int[MOST_SINGLES];

    /** The slot of each one's result. */
    private final int[] singleDefs = new int[MOST_SINGLES];

    private int singleCount;
    private int blockStart = 1;
    private @Nullable Instruction[] placed = {};

    private DualIssue(Target target, int slots) {
        lastWrite = new int[slots];
        lastRead = new int[slots];
        readable = new int[slots];
        pairable = new int[slots];
        pairsMissCrossLane = target.has(Feature.DUAL_CROSS_LANE_HAZARD);
        hasWidePairs = target.has(Feature.VOPD3);
        this.target = target;
        this.rules = new OperandRules(target);
    }

    public static void run(CodeFunction function) {
        DualIssue pairing = new DualIssue(function.target(), RegisterEffects.slots(function));
        for (CodeBlock block : function.layout()) {
            pairing.sweep(block);
        }
    }

    private void sweep(CodeBlock block) {
        int size = block.size();
        if (placed.length < size) {
            placed = new Instruction[size];
        }
        singleCount = 0;
        boolean hasPairs = false;
        for (int i = 0; i < size; i++) {
            Instruction instruction = block.get(i);
            int now = blockStart + i;
            placed[i] = instruction;
            if ((isCandidate(instruction, target) || (hasWidePairs && isWideCandidate(instruction)))
                    && !(pairsMissCrossLane && latestOfSources(pairable, instruction) > now)) {
                hasPairs |= place(instruction, now);
            } else if (RegisterEffects.isOpaque(instruction)) {
                singleCount = 0;
            } else {
                record(instruction, now);
            }
        }
        if (hasPairs) {
            block.truncate(0);
            for (int i = 0; i < size; i++) {
                Instruction instruction = placed[i];
                if (instruction != null) {
                    block.add(instruction);
                }
            }
        }
        blockStart += size;
    }

    static boolean isCandidate(Instruction instruction, Target target) {
        return instruction.encoding == Encoding.E32
                && instruction.opcode.canBeDualY(target, Encoding.DUAL)
                && instruction.marks == 0;
    }

    /** The times kept here are those of single registers, so 64-bit operations stay alone. */
    private boolean isWideCandidate(Instruction instruction) {
        return (instruction.opcode.canBeDualY(target, Encoding.WIDE_DUAL) || truthTable(instruction) != 0)
                && Shrinker.isPlain(instruction)
                && (instruction.modifiers & ~Modifiers.NEG) == 0
                && instruction.marks == 0;
    }

    /** The table with which a second half does what a bitwise instruction does, or 0. */
    private static int truthTable(Instruction instruction) {
        return switch (instruction.opcode.id()) {
            case Opcodes.V_AND_B32 -> 0x40;
            case Opcodes.V_OR_B32 -> 0x54;
            case Opcodes.V_XOR_B32 -> 0x14;
            default -> 0;
        };
    }

    /** Returns whether the instruction has found a partner. */
    private boolean place(Instruction instruction, int now) {
        int def = RegisterEffects.slot(instruction.defs[0]);
        // Both halves read before either writes, so only an earlier write keeps two instructions apart.
        int after = Math.max(lastWrite[def], latestOfSources(lastWrite, instruction));
        int earliest = Math.max(Math.max(after + 1, lastRead[def]), latestOfSources(readable, instruction));
        for (int i = 0; i < singleCount; i++) {
            int then = singles[i];
            // Each is negative for a reason not to pair. One test of them all spares many mispredicted branches.
            int tooFar = MOST_DISTANCE - (now - then);
            int sameParity = hasWidePairs ? 0 : ((singleDefs[i] ^ def) & 1) - 1;
            int neitherMoves = (then - earliest) & (then - lastRead[singleDefs[i]]);
            if ((tooFar | sameParity | neitherMoves) < 0) {
                continue;
            }
            Instruction single = Objects.requireNonNull(placed[then - blockStart]);
            boolean rises = then >= earliest;
            Instruction pair = rises || canSink(single, then, instruction) ? pair(single, instruction) : null;
            if (pair != null) {
                int time = rises ? then : now;
                placed[(rises ? now : then) - blockStart] = null;
                placed[time - blockStart] = pair;
                if (!rises) {
                    record(single, now);
                }
                record(instruction, time);
                removeSingle(i);
                return true;
            }
        }
        record(instruction, now);
        if (singleCount == MOST_SINGLES) {
            removeSingle(0);
        }
        singleDefs[singleCount] = def;
        singles[singleCount++] = now;
        return false;
    }

    /** The caller knows that nothing has read its result. */
    private boolean canSink(Instruction single, int then, Instruction partner) {
        int def = RegisterEffects.slot(single.defs[0]);
        return lastWrite[def] == then
                && latestOfSources(lastWrite, single) <= then
                && !RegisterEffects.overlapsAny(partner.sources, single.defs[0]);
    }

    private static int latestOfSources(int[] times, Instruction candidate) {
        int latest = times[Operand.EXEC_LO];
        for (int source : candidate.sources) {
            latest = Math.max(latest, times[RegisterEffects.slot(source)]);
        }
        return latest;
    }

    private void record(Instruction instruction, int time) {
        for (int source : instruction.sources) {
            int slot = RegisterEffects.slot(source);
            int end = slot + RegisterEffects.width(source);
            do {
                lastRead[slot] = Math.max(lastRead[slot], time);
                readable[slot] = Math.min(readable[slot], time);
            } while (++slot < end);
        }
        boolean isMissed = pairsMissCrossLane && RegisterEffects.crossesLanes(instruction);
        int ready = isMissed || instruction.opcode.has(Trait.TRANS) ? time + HAZARD_DISTANCE : time;
        // Raising the first use of a load would raise its wait, perhaps into the batch that the load belongs to.
        ready = instruction.opcode.has(Trait.LOAD) ? Integer.MAX_VALUE : ready;
        for (int def : instruction.defs) {
            for (int slot = RegisterEffects.slot(def), end = slot + RegisterEffects.width(def); slot < end; slot++) {
                lastWrite[slot] = time;
                readable[slot] = ready;
                pairable[slot] = isMissed ? ready : 0;
            }
        }
        if (instruction.opcode.has(Trait.WRITES_EXEC)) {
            lastWrite[Operand.EXEC_LO] = time;
        }
    }

    private void removeSingle(int index) {
        singleCount--;
        for (int i = index; i < singleCount; i++) {
            singles[i] = singles[i + 1];
            singleDefs[i] = singleDefs[i + 1];
        }
    }

    /** The pair, or null. Exchanging the sources of one half can get around a bank conflict. */
    private @Nullable Instruction pair(Instruction first, Instruction second) {
        Instruction pair = join(first, second);
        if (pair == null) {
            pair = joinCommuted(second, first);
        }
        if (pair == null) {
            pair = joinCommuted(first, second);
        }
        if (pair == null) {
            pair = joinAsSum(second, first);
        }
        return pair == null ? joinAsSum(first, second) : pair;
    }

    /** A move that is written as the addition of zero reads its register in the second position. */
    private @Nullable Instruction joinAsSum(Instruction move, Instruction other) {
        if (move.opcode.id() != Opcodes.V_MOV_B32 || !Operand.isVgpr(move.sources[0]) || move.modifiers != 0) {
            return null;
        }
        Instruction sum = Instruction.of(Opcodes.V_ADD_NC_U32, move.defs[0], Operand.inlineInteger(0), move.sources[0]);
        sum.location = move.location;
        return joinInOrder(other, sum.withEncoding(Encoding.E32));
    }

    private @Nullable Instruction joinCommuted(Instruction commuted, Instruction other) {
        if (!Operand.isVgpr(commuted.sources[0]) || !Shrinker.commute(commuted, target)) {
            return null;
        }
        Instruction pair = join(other, commuted);
        if (pair == null) {
            Shrinker.commute(commuted, target);
        }
        return pair;
    }

    private @Nullable Instruction join(Instruction first, Instruction second) {
        Instruction pair = joinInOrder(first, second);
        boolean orderMatters =
                !first.opcode.canBeDualX(target, Encoding.DUAL) || target.has(Feature.DUAL_HALVES_IN_TURN);
        return pair == null && orderMatters ? joinInOrder(second, first) : pair;
    }

    private @Nullable Instruction joinInOrder(Instruction x, Instruction y) {
        if (hasWidePairs) {
            return joinInEitherWidth(x, y);
        }
        return x.opcode.canBeDualX(target, Encoding.DUAL) && rules.canPair(x, y) ? link(x, y, Encoding.DUAL) : null;
    }

    private @Nullable Instruction joinInEitherWidth(Instruction x, Instruction y) {
        if (!VgprBanks.agree(x, y)) {
            return null;
        }
        if (x.encoding == Encoding.E32 && y.encoding == Encoding.E32 && rules.canPair(x, y)) {
            return link(x, y, Encoding.DUAL);
        }
        Instruction second = y;
        if (truthTable(y) != 0) {
            second = y.copy().withModifiers(Modifiers.of(Modifiers.TRUTH_TABLE, truthTable(y)));
            second.opcode = Opcode.of(Opcodes.V_BITOP2_B32);
        }
        return rules.canPairWide(x, second) ? link(x, second, Encoding.WIDE_DUAL) : null;
    }

    private static Instruction link(Instruction x, Instruction y, Encoding encoding) {
        x.partner = y.withEncoding(encoding);
        return x.withEncoding(encoding);
    }
}
