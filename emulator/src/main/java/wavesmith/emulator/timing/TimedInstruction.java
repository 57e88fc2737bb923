package wavesmith.emulator.timing;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import wavesmith.emulator.check.Channel;
import wavesmith.emulator.check.Counting;
import wavesmith.emulator.execute.Step;
import wavesmith.emulator.state.Barriers;
import wavesmith.emulator.state.Registers;
import wavesmith.isa.Encoding;
import wavesmith.isa.Feature;
import wavesmith.isa.Format;
import wavesmith.isa.Opcode;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;
import wavesmith.isa.Trait;

/** What the model knows of an instruction before it runs: its port, and for how long it keeps which unit. */
final class TimedInstruction {
    enum Kind {
        VECTOR,
        TRANSCENDENTAL,
        MATRIX,
        SCALAR,
        SCALAR_MEMORY,
        /** LDS or vector memory. */
        MEMORY,
        BRANCH,
        WAIT,
        /** s_delay_alu, which takes no time of its own. */
        DELAY,
        /** s_wait_alu, likewise. */
        ALU_WAIT,
        PRIORITY,
        BARRIER_SIGNAL,
        BARRIER,
        RELEASE,
        END,
        OTHER
    }

    private static final int SLEEP_CYCLES = 64;

    // Most chips before gfx9 have a quarter of the rate for a fused product, and a sixteenth in double precision.
    private static final int SLOW_FMA_PASSES = 4;
    private static final int SLOW_DOUBLE_PASSES = 16;

    private static final int[] NONE = {};

    final Step step;
    final Kind kind;
    final Port port;
    final int immediate;

    /** For how long it keeps its unit, or its wave if it has no unit. */
    final int cycles;

    /** For how long it keeps other instructions from the VALU. */
    final int vectorCycles;

    /** From its start until another ALU instruction can use the result. */
    final int latency;

    /** The registers whose latency is exposed. */
    final int[] reads;

    final int[] writes;
    final boolean writesScalar;
    final @Nullable Channel ldsChannel;
    final @Nullable Channel memoryChannel;

    /** Pairs of a channel's ordinal and the count that it has to fall to. */
    final int[] awaited;

    /** How often the records hold it. */
    long recorded;

    /** What a wave waits for it each time, if it has no room in the instruction cache. */
    int fetchCycles;

    TimedInstruction(Step step, Target target, Counting counting) {
        Architecture architecture = Architecture.of(target);
        this.step = step;
        this.immediate = step.instruction.offset & 0xffff;
        this.kind = kind(step);
        this.port = port(architecture);
        this.cycles = cycles(architecture, target);
        this.vectorCycles = vectorCycles(architecture, target);
        this.latency = latency(architecture);
        boolean isExposed = architecture.exposesLatency() && !step.isMemory;
        this.reads =
                isExposed ? Arrays.stream(step.reads).filter(this::isAwaited).toArray() : NONE;
        this.writes = isExposed ? step.writes : NONE;
        this.writesScalar = Arrays.stream(writes).anyMatch(register -> !Registers.isVector(register));
        this.ldsChannel = counting.ldsChannel(step);
        this.memoryChannel = counting.memoryChannel(step);
        IntStream.Builder waits = IntStream.builder();
        counting.awaited(step, (channel, count) -> waits.add(channel.ordinal()).add(count));
        this.awaited = waits.build().toArray();
    }

    boolean isVectorAlu() {
        return step.isVectorAlu;
    }

    private static Kind kind(Step step) {
        Opcode opcode = step.opcode;
        if (step.isVectorAlu) {
            return opcode.has(Trait.MATRIX) ? Kind.MATRIX : opcode.has(Trait.TRANS) ? Kind.TRANSCENDENTAL : Kind.VECTOR;
        } else if (step.isMemory) {
            return opcode.format() == Format.SMEM ? Kind.SCALAR_MEMORY : Kind.MEMORY;
        } else if (opcode.has(Trait.BRANCH) || opcode.has(Trait.JUMP) || step.isCall()) {
            return Kind.BRANCH;
        }
        return switch (step.stem) {
            case "delay_alu" -> Kind.DELAY;
            case "wait_alu", "waitcnt_depctr" -> Kind.ALU_WAIT;
            case "setprio" -> Kind.PRIORITY;
            // The model leaves out the waits for named barriers and for clusters.
            case "barrier_signal", "barrier_signal_isfirst" ->
                step.instruction.sources[0] == Operand.inlineInteger(Barriers.WORKGROUP)
                        ? Kind.BARRIER_SIGNAL
                        : Kind.OTHER;
            case "barrier_wait" -> (short) step.instruction.offset == Barriers.WORKGROUP ? Kind.BARRIER : Kind.OTHER;
            case "barrier" -> Kind.BARRIER;
            case "sendmsg" -> step.isHint ? Kind.RELEASE : Kind.OTHER;
            case "sendmsg_rtn" -> Kind.SCALAR_MEMORY;
            case "endpgm" -> Kind.END;
            default -> opcode.has(Trait.WAIT) ? Kind.WAIT : opcode.format() == Format.SOPP ? Kind.OTHER : Kind.SCALAR;
        };
    }

    private Port port(Architecture architecture) {
        return switch (kind) {
            case VECTOR -> architecture.sharesMultipliers() && needsMultipliers() ? Port.MATRIX : Port.VECTOR;
            case TRANSCENDENTAL -> Port.TRANSCENDENTAL;
            case MATRIX -> Port.MATRIX;
            case SCALAR, SCALAR_MEMORY -> Port.SCALAR;
            case MEMORY -> step.opcode.format() == Format.DS ? Port.LDS : Port.MEMORY;
            default -> Port.NONE;
        };
    }

    /** LLVM's list of what never issues beside a matrix instruction, as far as its back end acts on it. */
    private boolean needsMultipliers() {
        String name = step.opcode.name();
        return step.opcode.has(Trait.DOT) || (name.startsWith("v_pk_") && name.endsWith("_f32"));
    }

    private int cycles(Architecture architecture, Target target) {
        int issue = architecture.get(Figure.ISSUE);
        int halves = target.issuesInHalves() ? 2 : 1;
        if (kind == Kind.MATRIX) {
            return architecture.get(Figure.MATRIX_PASS) * step.opcode.passes(target, step.instruction.modifiers);
        } else if (step.isVectorAlu) {
            // What could be half of a dual-issue pair takes both ALUs in wave64.
            boolean isOnePass = target.has(Feature.VOPD) && step.opcode.canBeDualX(target, Encoding.DUAL);
            return isOnePass || step.opcode.name().startsWith("v_s_")
                    ? issue
                    : issue * halves * passes(architecture, target);
        }
        return step.stem.equals("sleep") ? issue + SLEEP_CYCLES * (immediate & 0x7f) : issue * step.waitStates;
    }

    private int passes(Architecture architecture, Target target) {
        if (target.has(Feature.SLOW_FMA) && (step.isDouble || step.opcode.id() == Opcodes.V_FMA_F32)) {
            return step.isDouble ? SLOW_DOUBLE_PASSES : SLOW_FMA_PASSES;
        }
        String name = step.opcode.name();
        int transcendental = architecture.get(Figure.TRANSCENDENTAL_PASSES);
        if (step.isDouble) {
            return Math.max(architecture.get(Figure.DOUBLE_PASSES), kind == Kind.TRANSCENDENTAL ? 4 : 1);
        } else if (step.isQuarterRate) {
            return kind == Kind.TRANSCENDENTAL ? transcendental : architecture.get(Figure.MULTIPLY_PASSES);
        } else if (step.opcode.has(Trait.EXCHANGES)) {
            return 2;
        }
        return name.endsWith("64") ? architecture.get(Figure.WIDE_PASSES) : 1;
    }

    private int vectorCycles(Architecture architecture, Target target) {
        if (kind == Kind.MATRIX && target.has(Feature.COEXECUTION_HAZARDS)) {
            // Other instructions get every second cycle.
            return cycles / 2;
        }
        if (kind == Kind.MATRIX) {
            String name = step.opcode.name();
            boolean keepsValu = architecture.exposesLatency()
                    || name.endsWith("f64")
                    || (architecture.sharesMultipliers() && name.endsWith("_f32"));
            int held = architecture.get(Figure.MATRIX_ISSUE) * (name.startsWith("v_smfmac") ? 2 : 1);
            return keepsValu ? cycles : held;
        }
        boolean hasOwnUnit = kind == Kind.TRANSCENDENTAL && architecture.exposesLatency() && !step.isDouble;
        return hasOwnUnit ? target.waveSize() / 32 : cycles;
    }

    private int latency(Architecture architecture) {
        if (step.isVectorAlu) {
            boolean isLong = kind == Kind.TRANSCENDENTAL || step.isDouble;
            return cycles + architecture.get(isLong ? Figure.TRANSCENDENTAL_LATENCY : Figure.VECTOR_LATENCY);
        }
        boolean isFloat =
                step.opcode.name().contains("_f32") || step.opcode.name().contains("_f16");
        return architecture.get(isFloat ? Figure.SCALAR_FLOAT_LATENCY : Figure.SCALAR_LATENCY);
    }

    /** Carries and conditions are forwarded at once, and so is the accumulator from one matrix product to the next. */
    private boolean isAwaited(int register) {
        if (kind == Kind.MATRIX) {
            return !Registers.contains(step.instruction.defs[0], register);
        }
        return Registers.isVector(register)
                || !(step.stem.contains("cndmask") || step.stem.contains("co_ci") || step.instruction.partner != null);
    }
}
