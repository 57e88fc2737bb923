package wavesmith.isa;

import org.jspecify.annotations.Nullable;

/**
 * The rules and the layout of an ordinary ALU {@link Form}, boiled down to masks that check and encode an instruction
 * with hardly a branch. Whatever a stencil cannot judge is left to {@link InstructionCheck}, which also gives the reasons.
 */
final class Stencil {
    // What measure gives in place of a size.
    static final int UNDECIDED = 0;
    static final int ILLEGAL = -1;

    /** The sorts of operand that a slot takes, and the bits that get the code after a shift. */
    private record Hole(int sorts, int shift, long mask) {
        long fill(int value) {
            return (long) value << shift & mask;
        }
    }

    final int words;

    private final OperandSorts sorts;
    private final Layout layout;
    private final Hole[] defs;
    private final Hole[] sources;
    private final Hole offset;
    private final long constantBits;
    private final long modifiers;
    private final long defaultModifiers;
    private final int busSlots;
    private final int tiedSource;
    private final int lowestOffset;
    private final int highestOffset;

    private Stencil(Target target, OperandSorts sorts, Form form, Layout layout) {
        Opcode opcode = form.opcode;

        this.sorts = sorts;
        this.layout = layout;
        words = layout.words;
        // A high half changes a register's code in the 32-bit encodings.
        modifiers = isNarrow(form) ? 0 : form.modifiers;
        defaultModifiers = opcode.defaultModifiers();
        busSlots = form.busSlots;
        tiedSource = opcode.tiedSource();
        lowestOffset = opcode.immediate().isSigned() ? Short.MIN_VALUE : 0;
        highestOffset = opcode.immediate() == Immediate.NONE ? 0 : lowestOffset + 0xffff;
        offset = hole(0, Layout.OFFSET);
        constantBits = constantBits(target, form);
        defs = defHoles(target, form);
        sources = sourceHoles(target, form);
    }

    /** Null unless the form is ordinary. {@code isSecond} asks for the Y half of a pair. */
    static @Nullable Stencil of(Target target, OperandSorts sorts, Form form, boolean isSecond) {
        Opcode opcode = form.opcode;
        if (!form.exists || InstructionCheck.hasRulesOfItsOwn(opcode)) {
            return null;
        }
        Layout layout = switch (form.encoding) {
            case FIXED -> opcode.isScalarAlu() ? AluLayouts.narrow(opcode.format()) : null;
            case E32 -> AluLayouts.narrow(opcode.format());
            case E64 -> AluLayouts.of(target).wideOf(opcode);
            case DUAL -> isSecond ? AluLayouts.DUAL_Y : AluLayouts.DUAL_X;
            default -> null;
        };
        return layout == null || (opcode.immediate() != Immediate.NONE && layout.mask(Layout.OFFSET) == 0)
                ? null
                : new Stencil(target, sorts, form, layout);
    }

    private long constantBits(Target target, Form form) {
        Opcode opcode = form.opcode;
        if (form.encoding != Encoding.E64) {
            int number = form.encoding == Encoding.DUAL ? opcode.properties.dualNumber() : opcode.number(target);
            return layout.prefix() | hole(0, Layout.OPCODE).fill(number);
        }
        boolean writesOnlyExec = opcode.defCount() == 1 && form.defKinds[0] == 1 << Operand.NONE;
        return layout.prefix()
                | hole(0, Layout.OPCODE).fill(AluLayouts.of(target).wideNumber(opcode, target))
                | hole(0, Layout.DEF).fill(writesOnlyExec ? Operand.EXEC_LO : 0)
                | layout.placeModifiers(opcode.format() == Format.VOP3P ? Modifiers.OP_SEL_HI & ~form.modifiers : 0);
    }

    private Hole[] defHoles(Target target, Form form) {
        Hole[] holes = new Hole[form.defKinds.length];
        for (int i = 0; i < holes.length; i++) {
            int taken = sorts.takenBy(form.defKinds[i], form.defWidths[i]) & reach(target, form, form.opcode.def(i));
            holes[i] = hole(taken, i == 0 ? Layout.DEF : Layout.MASK);
        }
        return holes;
    }

    private Hole[] sourceHoles(Target target, Form form) {
        Opcode opcode = form.opcode;
        Hole[] holes = new Hole[form.sourceKinds.length];
        int field = opcode.format() == Format.SOPK && opcode.defCount() == 0 ? Layout.DEF : Layout.SOURCE0;
        for (int i = 0; i < holes.length; i++) {
            Slot slot = opcode.source(i);
            int taken = sorts.takenBy(form.sourceKinds[i], form.sourceWidths[i]) & reach(target, form, slot);
            boolean hasField = i < opcode.signature.untiedSources() && slot.hasField(isNarrow(form));
            holes[i] = hasField ? hole(taken, field++) : new Hole(taken, 0, 0);
        }
        return holes;
    }

    /** The sorts that the encoding can name in a slot. */
    private static int reach(Target target, Form form, Slot slot) {
        if (isNarrow(form) && slot.isLaneMask()) {
            return OperandSorts.VCC | OperandSorts.ABSENT;
        }
        return isNarrow(form) && slot.type().isHalf() && target.has(Feature.TRUE16) ? ~OperandSorts.HIGH_VGPR : -1;
    }

    private static boolean isNarrow(Form form) {
        return form.encoding == Encoding.E32 || form.encoding == Encoding.DUAL;
    }

    private Hole hole(int taken, int field) {
        return new Hole(taken, layout.shift(field), layout.mask(field));
    }

    /** The words of a legal instruction, its literal included; otherwise {@link #ILLEGAL} or {@link #UNDECIDED}. */
    int measure(Instruction instruction) {
        int[] written = instruction.defs;
        int[] read = instruction.sources;
        if (written.length != defs.length || read.length != sources.length) {
            return ILLEGAL;
        }
        int misfits = 0;
        for (int i = 0; i < written.length; i++) {
            misfits |= sorts.describe(written[i]) & ~defs[i].sorts;
        }
        int seen = 0;
        int busReads = 0;
        for (int i = 0; i < read.length; i++) {
            int description = sorts.describe(read[i]);
            misfits |= description & ~sources[i].sorts;
            seen |= description;
            busReads += Integer.bitCount(description & OperandSorts.ON_CONSTANT_BUS);
        }
        if ((misfits & ~OperandSorts.CODE) != 0) {
            return (misfits & OperandSorts.UNUSUAL) != 0 ? UNDECIDED : ILLEGAL;
        }
        boolean isLegal = busReads <= busSlots
                && ((instruction.modifiers ^ defaultModifiers) & ~modifiers) == 0
                && instruction.offset >= lowestOffset
                && instruction.offset <= highestOffset
                && (tiedSource < 0 || read[tiedSource] == written[0]);
        return isLegal ? words + Integer.bitCount(seen & OperandSorts.LITERAL) : UNDECIDED;
    }

    /** The words before the literal, the first one lowest, of a legal instruction that {@link #measure} accepts or that is half of a pair. */
    long encode(Instruction instruction) {
        long bits = constantBits | offset.fill(instruction.offset);
        for (int i = 0; i < defs.length; i++) {
            bits |= defs[i].fill(sorts.describe(instruction.defs[i]) & OperandSorts.CODE);
        }
        for (int i = 0; i < sources.length; i++) {
            bits |= sources[i].fill(sorts.describe(instruction.sources[i]) & OperandSorts.CODE);
        }
        return instruction.modifiers == 0 ? bits : bits | layout.placeModifiers(instruction.modifiers);
    }
}
