package wavesmith.isa;

import java.util.Collection;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * A processor together with a wave size and other modes. This describes every processor whose code can be assembled; the compiler and
 * the emulator each say which of them they support.
 */
public final class Target {
    /** The most {@link #addressableVgprs} of any target, for tables that are indexed by register. */
    public static final int MOST_VGPRS = 1024;

    /** The same for {@link #addressableAgprs}. A target that has any has as many VGPRs. */
    public static final int MOST_AGPRS = 256;

    /** The SGPRs, special ones included, that each kernel must ask for with {@link Feature#SGPR_INIT_BUG}. */
    public static final int FIXED_SGPRS = 96;

    private static final int MACHINE_BITS = 0xff;
    /** The first edition of a generic target, in the top byte of the flags. */
    private static final int GENERIC_VERSION = 1 << 24;

    private final Processor processor;
    private final int waveSize;
    private final int elfFlags;
    private final boolean isCuMode;
    private final boolean asksForFlatStack;
    private final Omissions omissions;
    // Copied out of the processor's row, because every instruction that is checked asks for them.
    private final Generation generation;
    private final FeatureSet features;
    private final Capacities capacities;
    /** The place of this target's instruction set in each opcode's record. */
    final int column;

    private @Nullable Forms forms;

    private Target(
            Processor processor,
            int waveSize,
            int elfFlags,
            boolean isCuMode,
            boolean asksForFlatStack,
            Omissions omissions) {
        this.processor = processor;
        this.waveSize = waveSize;
        this.elfFlags = elfFlags;
        this.isCuMode = isCuMode;
        this.asksForFlatStack = asksForFlatStack;
        this.omissions = omissions;
        this.generation = processor.set().generation;
        this.column = processor.set().ordinal();
        this.capacities = processor.set().capacities;
        FeatureSet present = processor.features().without(omissions.features);
        for (Setting setting : Setting.values()) {
            present = setting.state(elfFlags) == Setting.OFF ? present.without(setting.feature) : present;
        }
        this.features = present;
    }

    /**
     * The processor of this name, with its smallest wave size.
     *
     * @throws IllegalArgumentException if there is none
     */
    public static Target named(String name) {
        Target target = find(name);
        if (target == null) {
            throw new IllegalArgumentException("unknown target '" + name + "'");
        }
        return target;
    }

    /** As {@link #named}, but null for an unknown name. */
    public static @Nullable Target find(String name) {
        for (Processor processor : Processor.ALL) {
            if (processor.name().equals(Processor.numbered(name))) {
                return of(processor);
            }
        }
        return null;
    }

    /** The processor with this {@link #elfMachine()}, or null. */
    public static @Nullable Target forElfMachine(int machine) {
        for (Processor processor : Processor.ALL) {
            if (processor.machine() == machine) {
                return of(processor);
            }
        }
        return null;
    }

    /** Every processor, oldest first. */
    public static List<Target> all() {
        return Processor.ALL.stream().map(Target::of).toList();
    }

    private static Target of(Processor processor) {
        int flags = processor.machine() | (processor.isGeneric() ? GENERIC_VERSION : 0);
        for (Setting setting : Setting.values()) {
            flags = setting.withState(flags, processor.has(setting.feature) ? Setting.ANY : 0);
        }
        return new Target(processor, processor.has(Feature.WAVE32) ? 32 : 64, flags, false, false, Omissions.NONE);
    }

    /**
     * The target of an id such as {@code gfx90a:sramecc+:xnack-}.
     *
     * @throws IllegalArgumentException if the processor or a setting is unknown
     */
    public static Target parse(String id) {
        String[] parts = id.split(":", -1);
        Target target = named(parts[0]);
        for (int i = 1; i < parts.length; i++) {
            int last = parts[i].length() - 1;
            if (last < 0
                    || "+-".indexOf(parts[i].charAt(last)) < 0
                    || !target.hasSetting(parts[i].substring(0, last))) {
                throw new IllegalArgumentException(target + " has no setting '" + parts[i] + "'");
            }
            target = target.with(parts[i].charAt(last) + parts[i].substring(0, last));
        }
        return target;
    }

    /** The processor and settings that a code object's e_flags give, or null. */
    public static @Nullable Target forElfFlags(int flags) {
        Target target = forElfMachine(flags & MACHINE_BITS);
        for (Setting setting : Setting.values()) {
            if (target != null && target.hasSetting(setting.spelling) && setting.state(flags) >= Setting.OFF) {
                target = target.with((setting.state(flags) == Setting.ON ? "+" : "-") + setting.spelling);
            }
        }
        return target;
    }

    private boolean hasSetting(String name) {
        for (Setting setting : Setting.values()) {
            if (setting.spelling.equals(name)) {
                return processor.has(setting.feature);
            }
        }
        return false;
    }

    /**
     * This target with one of LLVM's mode attributes applied: a plus or a minus, and then wavefrontsize32,
     * wavefrontsize64, cumode, enable-flat-scratch, xnack or sramecc. Switching off what the processor lacks changes nothing.
     *
     * @throws IllegalArgumentException for any other attribute, or a mode that the processor lacks
     */
    public Target with(String attribute) {
        boolean on = attribute.startsWith("+");
        String name = on || attribute.startsWith("-") ? attribute.substring(1) : "";
        return switch (name) {
            case "wavefrontsize64" -> withWaveSize(on || !has(Feature.WAVE32) ? 64 : 32);
            case "wavefrontsize32" -> withWaveSize(on ? 32 : 64);
            case "cumode" -> with(elfFlags, on && has(Feature.WORKGROUP_PROCESSOR), asksForFlatStack);
            case "enable-flat-scratch" -> with(elfFlags, isCuMode, on && stackFormat() == Format.SCRATCH);
            case "xnack" -> with(Setting.XNACK, on);
            case "sramecc" -> with(Setting.SRAM_ECC, on);
            default -> throw new IllegalArgumentException("unknown attribute '" + attribute + "'");
        };
    }

    private Target with(Setting setting, boolean on) {
        if (processor.has(setting.feature)) {
            return with(setting.withState(elfFlags, on ? Setting.ON : Setting.OFF), isCuMode, asksForFlatStack);
        }
        if (on) {
            throw new IllegalArgumentException(name() + " has no " + setting.spelling);
        }
        return this;
    }

    private Target with(int flags, boolean cuMode, boolean flatStack) {
        boolean isSame = flags == elfFlags && cuMode == isCuMode && flatStack == asksForFlatStack;
        return isSame ? this : new Target(processor, waveSize, flags, cuMode, flatStack, omissions);
    }

    /** This target with some extensions turned off, as if its processor lacked them. */
    public Target without(Collection<IsaExtension> extensions) {
        Omissions more = omissions.and(extensions);
        return more == omissions ? this : new Target(processor, waveSize, elfFlags, isCuMode, asksForFlatStack, more);
    }

    /** Whether any extension has been turned off. */
    public boolean omitsAny() {
        return omissions != Omissions.NONE;
    }

    /** Whether all that is turned off for another target is off for this one too. */
    public boolean omitsAllOf(Target other) {
        return omissions.extensions.containsAll(other.omissions.extensions);
    }

    /** The name, and the settings that the code requires. */
    public String id() {
        StringBuilder id = new StringBuilder(name());
        for (Setting setting : Setting.values()) {
            if (setting.state(elfFlags) >= Setting.OFF) {
                id.append(':').append(setting.spelling).append(setting.state(elfFlags) == Setting.ON ? '+' : '-');
            }
        }
        return id.toString();
    }

    /** A code object's e_flags. */
    public int elfFlags() {
        return elfFlags;
    }

    /** Whether this stands for a family of processors, which needs version 6 of the code object format. */
    public boolean isGeneric() {
        return processor.isGeneric();
    }

    /** The processors that this target's code must run on, each with its default modes: a family, or just one. */
    public List<Target> members() {
        return isGeneric() ? processor.members().stream().map(Target::of).toList() : List.of(of(processor));
    }

    /**
     * Whether a load of half a register may overwrite the other half. A family cannot ask for SRAM ECC to be off unless
     * all its members have that setting.
     */
    public boolean halfLoadsOverwrite() {
        boolean overwrites = has(Feature.SRAM_ECC);
        for (Processor member : processor.members()) {
            overwrites |= member.has(Feature.SRAM_ECC) && !processor.has(Feature.SRAM_ECC);
        }
        return overwrites;
    }

    /** Whether a workgroup stays on one compute unit, although the processor could spread it over two. */
    public boolean isCuMode() {
        return isCuMode;
    }

    /** The instructions that reach global memory through a pointer. */
    public Format globalFormat() {
        return generation.atLeast(Generation.GFX9) ? Format.GLOBAL : hasFlatAddresses() ? Format.FLAT : Format.MUBUF;
    }

    /** The instructions with which this compiler reaches the stack. */
    public Format stackFormat() {
        return generation.atLeast(Generation.GFX9) ? Format.SCRATCH : Format.MUBUF;
    }

    public boolean hasFlatAddresses() {
        return processor.set() != InstructionSet.GFX600;
    }

    /** Whether calls pass the stack as a buffer resource and a stack pointer that counts the bytes of a whole wave. */
    public boolean hasBufferStack() {
        return !asksForFlatStack && !has(Feature.ARCHITECTED_FLAT_SCRATCH);
    }

    /**
     * The same processor with another wave size.
     *
     * @throws IllegalArgumentException if it has no such waves
     */
    public Target withWaveSize(int lanes) {
        if (!hasWaves(lanes)) {
            throw new IllegalArgumentException(name() + " has no waves of " + lanes + " lanes");
        }
        return lanes == waveSize ? this : new Target(processor, lanes, elfFlags, isCuMode, asksForFlatStack, omissions);
    }

    public boolean hasWaves(int lanes) {
        return lanes == 64 ? !has(Feature.WAVE32_ONLY) : lanes == 32 && has(Feature.WAVE32);
    }

    /** The same processor with the waves that a kernel descriptor's bit asks for, if it has a choice. */
    public Target withWave32(boolean isAskedFor) {
        int lanes = isAskedFor ? 32 : 64;
        return hasWaves(lanes) ? withWaveSize(lanes) : this;
    }

    public String name() {
        return processor.name();
    }

    /** The low byte of a code object's e_flags. */
    public int elfMachine() {
        return processor.machine();
    }

    public Generation generation() {
        return generation;
    }

    public boolean has(Feature feature) {
        return features.has(feature);
    }

    public boolean has(Opcode opcode) {
        return opcode.number(this) >= 0 && !(omitsAny() && omissions.covers(opcode));
    }

    /** Whether the opcode exists here in this encoding. */
    public boolean has(Opcode opcode, Encoding encoding) {
        if (!has(opcode)) {
            return false;
        }
        Format format = opcode.format(this);
        return switch (encoding) {
            case FIXED -> !format.isVectorAlu();
            case E32 -> format.hasShortEncoding();
            case E64 -> format.isVectorAlu() && !opcode.has(Trait.NO_E64, this);
            case DPP16 -> has(Feature.DPP) && format.hasShortEncoding() && opcode.has(Trait.DPP, this);
            case DPP8 -> has(Feature.DPP8) && has(opcode, Encoding.DPP16) && !opcode.runsInWideUnit();
            case E64_DPP16 -> has(Feature.VOP3_DPP) && opcode.has(Trait.DPP, this) && has(opcode, Encoding.E64);
            case E64_DPP8 -> has(Feature.DPP8) && has(opcode, Encoding.E64_DPP16) && !opcode.runsInWideUnit();
            case SDWA -> has(Feature.SDWA) && format.hasShortEncoding() && opcode.has(Trait.SDWA, this);
            case DUAL, WIDE_DUAL -> issuesPairs() && opcode.dualNumber(this, encoding) >= 0;
        };
    }

    /** Racing threads may each make their own, which does no harm. */
    Forms forms() {
        Forms known = forms;
        if (known == null) {
            known = new Forms(this);
            forms = known;
        }
        return known;
    }

    public int waveSize() {
        return waveSize;
    }

    /** Whether a VALU instruction runs as two halves of 32 lanes, of which the second sees the SGPRs that the first wrote. */
    public boolean issuesInHalves() {
        return waveSize == 64 && has(Feature.WAVE32);
    }

    /** Whether two vector instructions can issue as one VOPD pair, at this wave size. */
    public boolean issuesPairs() {
        return has(Feature.VOPD) && waveSize() == 32;
    }

    /** The SGPRs in a lane mask. */
    public int laneMaskWidth() {
        return waveSize / 32;
    }

    /** The operand for VCC, as wide as a lane mask. */
    public int vcc() {
        return Operand.sgpr(Operand.VCC_LO, laneMaskWidth());
    }

    /** The operand for EXEC, as wide as a lane mask. */
    public int exec() {
        return Operand.sgpr(Operand.EXEC_LO, laneMaskWidth());
    }

    /** How many different SGPRs and literals most VALU instructions can read; {@link OperandRules} knows the exceptions. */
    public int constantBusSlots() {
        return capacities.busSlots();
    }

    /** The number of ordinary SGPRs, from s0 up. */
    public int addressableSgprs() {
        return capacities.sgprs();
    }

    public int addressableVgprs() {
        return capacities.vgprs();
    }

    public int addressableAgprs() {
        return has(Feature.AGPRS) ? capacities.vgprs() : 0;
    }

    /** The SGPRs that a wave is given beyond its ordinary ones, for VCC and on gfx9 the XNACK mask and scratch base. */
    public int extraSgprs() {
        return has(Feature.FLAT_SCRATCH_IN_SGPRS) ? Operand.TTMP0 - addressableSgprs() : 2;
    }

    /** The operand for the pair that follows the ordinary SGPRs with {@link Feature#FLAT_SCRATCH_IN_SGPRS}. */
    public int flatScratch() {
        return Operand.sgpr(addressableSgprs(), 2);
    }

    /** The ordinary SGPRs that a kernel can be given. */
    public int usableSgprs() {
        // Before gfx8 the special ones count against the limit.
        int special = generation.atLeast(Generation.GFX8) ? 0 : extraSgprs();
        return has(Feature.SGPR_INIT_BUG) ? FIXED_SGPRS - extraSgprs() : addressableSgprs() - special;
    }

    /** The number of ttmp0. Before gfx9 the trap handler's two addresses come first. */
    public int firstTrapTemporary() {
        return Operand.TTMP0 + (generation.atLeast(Generation.GFX9) ? 0 : 4);
    }

    /** The number that the first register of a tuple must be a multiple of; {@code kind} is an {@link Operand} kind. */
    public int tupleAlignment(int kind, int width) {
        if (width == 1) {
            return 1;
        }
        if (kind == Operand.SGPR) {
            return width == 2 ? 2 : 4;
        }
        return has(Feature.ALIGNED_VGPRS) ? 2 : 1;
    }

    /** The unit in which the hardware hands out vector registers. */
    public int vgprAllocationGranule() {
        return processor.granule() * 64 / waveSize;
    }

    /** The unit in which a kernel descriptor counts vector registers. */
    public int vgprEncodingGranule() {
        if (has(Feature.WAVE32_ONLY)) {
            return vgprAllocationGranule();
        }
        return has(Feature.UNIFIED_REGISTER_FILE) || waveSize == 32 ? 8 : 4;
    }

    /** The unit in which a kernel descriptor counts SGPRs; 0 where every wave gets them all. */
    public int sgprEncodingGranule() {
        return capacities.sgprFile() > 0 ? 8 : 0;
    }

    /** The vector registers that a wave takes from its SIMD. In a unified file the AGPRs start at a multiple of 4. */
    public int vectorRegisters(int vgprs, int agprs) {
        return has(Feature.UNIFIED_REGISTER_FILE) && agprs > 0
                ? Math.ceilDiv(vgprs, 4) * 4 + agprs
                : Math.max(vgprs, agprs);
    }

    /** The most bytes of LDS that one workgroup can have. */
    public int ldsBytes() {
        return processor.ldsKilobytes() * 1024;
    }

    /** The most scratch memory that a lane can have: the size of a wave's is a short field in the hardware. */
    public int scratchBytesPerLane() {
        int waveBytes = capacities.scratchUnit() * ((1 << capacities.scratchBits()) - 1);
        return waveBytes / waveSize;
    }

    /** The most SGPRs that a wave can start with, beside the system's. */
    public int maxUserSgprs() {
        return has(Feature.CLUSTERS) ? 32 : 16;
    }

    public int maxWorkgroupSize() {
        return 1024;
    }

    /** How many waves fit with their registers and LDS, and the converse. */
    public SimdSharing simd() {
        return new SimdSharing(this, processor);
    }

    /** The lowest immediate offset of a memory format. Scalar buffer loads take no negative offset. */
    public int minOffset(Format format) {
        return switch (format) {
            case SMEM, GLOBAL, SCRATCH -> generation.atLeast(Generation.GFX9) ? -maxOffset(format) - 1 : 0;
            case FLAT -> has(Feature.LONG_MEMORY_ENCODINGS) ? -maxOffset(format) - 1 : 0;
            default -> 0;
        };
    }

    /** The highest immediate offset of a memory format. */
    public int maxOffset(Format format) {
        return switch (format) {
            case DS -> 0xffff;
            case SMEM -> (1 << capacities.scalarOffsetBits()) - 1;
            case FLAT, GLOBAL, SCRATCH -> (1 << capacities.flatOffsetBits()) - 1;
            case MUBUF, MTBUF -> (1 << capacities.bufferOffsetBits()) - 1;
            default -> 0;
        };
    }

    public boolean offsetFits(Format format, long offset) {
        return offset >= minOffset(format)
                && offset <= maxOffset(format)
                && ((offset & 3) == 0 || format != Format.SMEM || !has(Feature.SHORT_SCALAR_LOADS));
    }

    /** Whether the last of several separate addresses of an image instruction may be a tuple of all that remain. */
    public boolean endsImageAddressesWithTuple() {
        return generation.atLeast(Generation.GFX11);
    }

    /** The most separate address operands of an image instruction. */
    public int maxImageAddresses() {
        return capacities.imageAddresses();
    }

    /** The bytes that the text of a scalar access counts its offset in. */
    public int scalarOffsetUnit() {
        return has(Feature.SHORT_SCALAR_LOADS) ? Integer.BYTES : 1;
    }

    /** The bytes in a line of the instruction cache. */
    public int codeLineBytes() {
        return capacities.codeLine();
    }

    Capacities capacities() {
        return capacities;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Target target
                && elfFlags == target.elfFlags
                && waveSize == target.waveSize
                && isCuMode == target.isCuMode
                && hasBufferStack() == target.hasBufferStack()
                && omissions.extensions.equals(target.omissions.extensions);
    }

    @Override
    public int hashCode() {
        return elfMachine() * 128 + waveSize;
    }

    /** The name, and what is turned off, which a message about a missing instruction must mention. */
    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(",-", name() + " with -", "").setEmptyValue(name());
        for (IsaExtension extension : omissions.extensions) {
            text.add(extension.toString());
        }
        return text.toString();
    }
}
