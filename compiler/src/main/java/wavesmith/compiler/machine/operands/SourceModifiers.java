package wavesmith.compiler.machine.operands;

import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.isa.Encoding;
import wavesmith.isa.Feature;
import wavesmith.isa.Format;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Opcode;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Operand;
import wavesmith.isa.Slot;
import wavesmith.isa.SlotType;
import wavesmith.isa.Trait;

/** Absorbs into an instruction what its operand fields can say: signs, halves, conversions from half, and offsets. */
public final class SourceModifiers {
    private static final int MODIFIED_SOURCES = 3;

    private final BankedBuilder builder;
    private final PackedSources packed;
    private final SubDwordSources subDword;
    private final LaneSources lanes;
    private final boolean hasSdwa;

    public SourceModifiers(BankedBuilder builder) {
        this.builder = builder;
        this.packed = new PackedSources(builder);
        this.lanes = new LaneSources(builder.target(), builder.rules());
        this.subDword = new SubDwordSources(builder);
        this.hasSdwa = builder.target().has(Feature.SDWA);
    }

    /** The instruction's operands must not have been selected yet. */
    public void fold(Node node) {
        Opcode opcode = node.opcode();
        if (opcode.format().isBuffer()) {
            foldBufferOffset(node);
        } else if (opcode.has(Trait.MATRIX)) {
            foldAccumulator(node);
        } else if (opcode.has(Trait.PACKED)) {
            packed.fold(node);
        } else if (opcode.isVectorAlu() && node.encoding() == Encoding.E64 && !opcode.has(Trait.DOT)) {
            if (hasSdwa || hasFoldableSource(node)) {
                foldOrdinary(node);
            }
        }
    }

    /** Whether a source is of a kind that the folds below look for, those of SDWA aside. Few are. */
    private static boolean hasFoldableSource(Node node) {
        for (int i = 0; i < node.argCount(); i++) {
            Node source = node.arg(i);
            boolean isFoldable = switch (source.op()) {
                case FNEG16, FNEG32, FNEG64, FABS16, FABS32, FABS64, F16_TO_F32, MACHINE -> true;
                default -> PackedSources.isHighHalf(source);
            };
            if (isFoldable) {
                return true;
            }
        }
        return false;
    }

    private void foldOrdinary(Node node) {
        Opcode opcode = node.opcode();
        for (int i = 0; i < Math.min(MODIFIED_SOURCES, opcode.sourceCount()); i++) {
            Slot slot = opcode.source(i);
            if (i != opcode.tiedSource()
                    && !(opcode.has(Trait.MIX) && Modifiers.has(node.modifiers(), Modifiers.opSelHi(i)))) {
                if (slot.takesSignModifiers()) {
                    foldSigns(node, i, slot.type());
                }
                if (slot.type().isHalf()) {
                    foldHighHalf(node, i);
                }
            }
        }
        if (opcode.has(Trait.MIX)) {
            foldExtensions(node, opcode.id());
        } else if (node.isMachine(Opcodes.V_FMA_F32)) {
            foldExtensions(node, Opcodes.V_FMA_MIX_F32);
        } else if (node.isMachine(Opcodes.V_MAD_F32)) {
            foldExtensions(node, Opcodes.V_MAD_MIX_F32);
        } else if (!lanes.fold(node) && hasSdwa && builder.rules().exists(opcode, Encoding.SDWA)) {
            subDword.fold(node);
        }
    }

    private boolean allows(Node node, long modifier) {
        return (builder.rules().allowedModifiers(node.opcode(), node.encoding()) & modifier) != 0;
    }

    /** The hardware takes the absolute value first, so a negation inside one falls away. */
    private void foldSigns(Node node, int source, SlotType type) {
        Op negate = type == SlotType.F64 ? Op.FNEG64 : type == SlotType.F16 ? Op.FNEG16 : Op.FNEG32;
        Op absolute = type == SlotType.F64 ? Op.FABS64 : type == SlotType.F16 ? Op.FABS16 : Op.FABS32;
        if (type != SlotType.F16 && type != SlotType.F32 && type != SlotType.F64 && type != SlotType.B32) {
            return;
        }
        for (Node value = node.arg(source); ; value = node.arg(source)) {
            long modifiers = node.modifiers();
            if (value.is(negate) && allows(node, Modifiers.neg(source))) {
                modifiers ^= Modifiers.has(modifiers, Modifiers.abs(source)) ? 0 : Modifiers.neg(source);
            } else if (value.is(absolute) && allows(node, Modifiers.abs(source))) {
                modifiers |= Modifiers.abs(source);
            } else {
                return;
            }
            node.setModifiers(modifiers);
            node.setArg(source, value.arg(0));
        }
    }

    private void foldHighHalf(Node node, int source) {
        Node value = node.arg(source);
        if (PackedSources.isHighHalf(value)
                && !Modifiers.has(node.modifiers(), Modifiers.opSel(source))
                && allows(node, Modifiers.opSel(source))
                && !node.isMachine(Opcodes.V_ALIGNBIT_B32)) {
            node.setModifiers(node.modifiers() | Modifiers.opSel(source));
            node.setArg(source, value.arg(0));
        }
    }

    /** The mixed-precision FMA reads a half as it would read that half extended to a float. */
    private void foldExtensions(Node fma, int mixed) {
        if (!builder.has(mixed) || Modifiers.has(fma.modifiers(), Modifiers.OMOD)) {
            return;
        }
        for (int i = 0; i < MODIFIED_SOURCES; i++) {
            if (fma.arg(i).is(Op.F16_TO_F32) && !Modifiers.has(fma.modifiers(), Modifiers.opSelHi(i))) {
                fma.replaceOpcode(Opcode.of(mixed));
                fma.setModifiers(fma.modifiers() | Modifiers.opSelHi(i));
                fma.setArg(i, fma.arg(i).arg(0));
                foldSigns(fma, i, SlotType.F16);
                foldHighHalf(fma, i);
            }
        }
    }

    /** A matrix accumulator with one inline constant in every element needs no registers. */
    private void foldAccumulator(Node node) {
        int source = 2;
        Slot slot = node.opcode().source(source);
        Node value = node.arg(source);
        int kinds = builder.rules().kinds(node.opcode(), node.encoding(), source);
        if (!value.is(Op.TUPLE) || (kinds >> Operand.INLINE & 1) == 0) {
            return;
        }
        Node element = value.arg(0);
        for (int i = 0; i < value.argCount(); i++) {
            if (value.arg(i) != element || !element.isConstant()) {
                return;
            }
        }
        boolean isElement = element.immediate() == 0
                || (element.type().bits() == slot.type().constantBits() && !SourceLegality.hasShortElements(slot));
        if (isElement && builder.rules().isInline(slot, element.immediate())) {
            node.setArg(source, element);
        }
    }

    /** The range check sees the sum of register and immediate, so a constant moves only if that sum cannot wrap. */
    private void foldBufferOffset(Node node) {
        long modifiers = node.modifiers();
        if (!Modifiers.has(modifiers, Modifiers.OFFEN) || Modifiers.has(modifiers, Modifiers.IDXEN | Modifiers.LDS)) {
            return;
        }
        Node offset = node.arg(0);
        if (offset.isConstant() && builder.target().offsetFits(Format.MUBUF, node.immediate() + offset.immediate())) {
            node.setImmediate(node.immediate() + offset.immediate());
            node.setModifiers(modifiers & ~Modifiers.OFFEN);
            node.setArg(0, builder.none());
        } else if (addsWithoutWrapping(offset)
                && builder.target()
                        .offsetFits(
                                Format.MUBUF, node.immediate() + offset.arg(1).immediate())) {
            node.setImmediate(node.immediate() + offset.arg(1).immediate());
            node.setArg(0, offset.arg(0));
        }
    }

    private boolean addsWithoutWrapping(Node sum) {
        if (sum.is(Op.OR32) && sum.arg(1).isConstant()) {
            return builder.known().hasDisjointArguments(sum);
        }
        return sum.is(Op.ADD32)
                && sum.arg(1).isConstant()
                && (sum.has(Flags.NO_UNSIGNED_WRAP) || builder.known().isNonNegative(sum.arg(0)));
    }
}
