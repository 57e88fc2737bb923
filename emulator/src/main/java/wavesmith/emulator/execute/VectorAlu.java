package wavesmith.emulator.execute;

import java.util.Arrays;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import wavesmith.emulator.execute.LaneDestination.Rest;
import wavesmith.emulator.execute.LaneSource.Part;
import wavesmith.emulator.number.FloatFormat;
import wavesmith.emulator.state.Registers;
import wavesmith.isa.Encoding;
import wavesmith.isa.Feature;
import wavesmith.isa.Format;
import wavesmith.isa.Generation;
import wavesmith.isa.Instruction;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Opcode;
import wavesmith.isa.Operand;
import wavesmith.isa.Slot;
import wavesmith.isa.SlotType;
import wavesmith.isa.Target;
import wavesmith.isa.Trait;

/** Builds a vector ALU operation from its lane function, its operands and its modifiers. */
final class VectorAlu {
    private static final double[] OUTPUT_FACTORS = {1, 2, 4, 0.5};

    private final Instruction instruction;
    private final Opcode opcode;
    private final OpcodeName mnemonic;
    private final Target target;

    private VectorAlu(Instruction instruction, OpcodeName mnemonic, Target target) {
        this.instruction = instruction;
        this.opcode = instruction.opcode;
        this.mnemonic = mnemonic;
        this.target = target;
    }

    static @Nullable Operation of(Instruction instruction, OpcodeName mnemonic, Target target) {
        if (instruction.opcode.has(Trait.MATRIX) && target.has(Feature.MATRIX_REUSE)) {
            return new DeepMatrixProduct(instruction, mnemonic, target);
        } else if (instruction.opcode.has(Trait.CHOSEN_FORMATS)) {
            return new ScaledMatrixProduct(instruction);
        } else if (instruction.opcode.has(Trait.MATRIX)) {
            return MatrixProduct.of(instruction, mnemonic, target);
        } else if (mnemonic.stem().startsWith("cvt_scale")) {
            return ScaledConversion.of(instruction, mnemonic, target);
        } else if (mnemonic.stem().equals("mqsad")) {
            return VectorIntegerFunctions.fourSums(instruction);
        }
        VectorAlu builder = new VectorAlu(instruction, mnemonic, target);
        Instruction partner = instruction.partner;
        if (partner != null) {
            LaneOperation x = builder.single();
            LaneOperation y = new VectorAlu(partner, OpcodeName.of(partner.opcode), target).single();
            return x == null || y == null ? null : x.alongside(y);
        }
        Operation irregular = CrossLane.of(instruction, mnemonic);
        return irregular != null ? irregular : builder.regular();
    }

    private @Nullable Operation regular() {
        if (opcode.format() == Format.VOPC) {
            return compare();
        } else if (mnemonic.stem().startsWith("pk_")) {
            return packed();
        } else if (mnemonic.stem().startsWith("s_")) {
            return ScalarAlu.of(
                    instruction, new OpcodeName(mnemonic.name(), mnemonic.stem().substring(2), mnemonic.types()));
        } else if (opcode.has(Trait.MIX)) {
            return mixed();
        }
        LaneOperation operation = single();
        if (operation == null || instruction.defs.length == 1) {
            return operation;
        }
        LaneFunction flag =
                mnemonic.result().isFloat() ? FloatFunctions.flag(mnemonic) : VectorIntegerFunctions.flag(mnemonic);
        return flag == null ? null : operation.withFlag(flag, instruction.defs[1]);
    }

    private @Nullable LaneOperation single() {
        LaneFunction function = function(mnemonic);
        return function == null
                ? null
                : new LaneOperation(inputs(this::source), withOutputModifiers(function), destination());
    }

    private @Nullable LaneFunction function(OpcodeName name) {
        if (opcode.has(Trait.DOT)) {
            return DotProduct.of(instruction, name, target);
        } else if (name.result().isByteFloat() || name.source().isByteFloat()) {
            return ConversionFunctions.ofByteFloats(name, instruction.modifiers, target);
        } else if (name.stem().startsWith("cvt")) {
            return ConversionFunctions.of(name);
        }
        return name.source().isFloat()
                ? FloatFunctions.of(name, target)
                : VectorIntegerFunctions.of(name, instruction.modifiers);
    }

    private @Nullable Operation compare() {
        String stem = mnemonic.stem();
        LaneFunction relation = Comparisons.of(stem.substring(stem.indexOf('_') + 1), mnemonic.source());
        if (relation == null) {
            return null;
        }
        LaneInputs inputs = inputs(this::source);
        int def = instruction.defs.length == 0 ? Operand.NONE : instruction.defs[0];
        boolean writesExec = stem.startsWith("cmpx");
        return wave -> {
            long mask = inputs.test(wave, relation, inputs.read(wave));
            wave.setScalar(def, mask);
            if (writesExec) {
                wave.setExec(mask);
            }
        };
    }

    private @Nullable Operation packed() {
        LaneFunction function = function(mnemonic.without("pk_").without("_num"));
        if (function == null) {
            return null;
        }
        LaneFunction finished = withOutputModifiers(function);
        if (mnemonic.stem().equals("pk_mov")) {
            // Each result has a source of its own, and op_sel alone picks its element.
            LaneInputs inputs = inputs(i -> element(i, has(Modifiers.opSel(i)), false));
            return new LaneOperation(inputs, finished, packedDestination(0))
                    .alongside(new LaneOperation(inputs, (_, _, b, _) -> b, packedDestination(1)));
        }
        // v_pk_fmac_f16 has no fields for the selection, and takes the natural one.
        boolean natural = opcode.format() != Format.VOP3P;
        LaneInputs low = inputs(i -> element(i, has(Modifiers.opSel(i)), has(Modifiers.neg(i))));
        LaneInputs high = inputs(i -> element(i, natural || has(Modifiers.opSelHi(i)), has(Modifiers.negHi(i))));
        return new LaneOperation(low, finished, packedDestination(0))
                .alongside(new LaneOperation(high, finished, packedDestination(1)));
    }

    private LaneSource element(int index, boolean high, boolean neg) {
        DataType type = mnemonic.source();
        boolean repeats = type.bits() == Integer.SIZE
                && target.has(Feature.PACKED_SCALARS_REPEAT)
                && !Operand.isVgpr(instruction.sources[index]);
        Part part = new Part(high && !repeats ? type.bits() : 0, type.bits(), type.isSigned());
        return new LaneSource(
                instruction, index, opcode.source(index).type(), part, part, false, neg && type.isFloat());
    }

    private LaneDestination packedDestination(int element) {
        int first = Registers.first(instruction.defs[0]);
        return mnemonic.result().bits() == 16
                ? new LaneDestination(first, 16 * element, 16, Rest.PRESERVED)
                : new LaneDestination(first + element, 0, 32, Rest.CLEARED);
    }

    private Operation mixed() {
        LaneInputs inputs = inputs(i -> {
            boolean half = has(Modifiers.opSelHi(i));
            Part part = half ? new Part(has(Modifiers.opSel(i)) ? 16 : 0, 16, false) : new Part(0, 32, false);

            return new LaneSource(
                    instruction,
                    i,
                    !half
                            ? SlotType.F32
                            : mnemonic.source().format() == FloatFormat.BF16 ? SlotType.BF16 : SlotType.F16,
                    part,
                    part,
                    has(Modifiers.abs(i)),
                    has(Modifiers.neg(i)));
        });
        LaneFunction function =
                FloatFunctions.mixed(mnemonic, Modifiers.get(instruction.modifiers, Modifiers.OP_SEL_HI));
        int offset = mnemonic.stem().endsWith("hi") ? 16 : 0;
        int first = Registers.first(instruction.defs[0]);
        return new LaneOperation(
                inputs,
                withOutputModifiers(function),
                new LaneDestination(first, offset, mnemonic.result().bits(), Rest.PRESERVED));
    }

    private LaneInputs inputs(IntFunction<LaneSource> source) {
        LaneSource[] sources = new LaneSource[Math.min(instruction.sources.length, 3)];
        Arrays.setAll(sources, source);
        return new LaneInputs(
                sources,
                LaneShuffle.ofDpp(instruction),
                mnemonic.result().format(),
                mnemonic.source().format());
    }

    private LaneSource source(int index) {
        Slot slot = opcode.source(index);
        int bits = slot.type().isHalf() ? 16 : slot.dwords() > 1 ? 64 : 32;
        boolean factor = index < 2;
        Part element = new Part(
                0,
                factor && mnemonic.source().bits() == 24 ? 24 : bits,
                mnemonic.source().isSigned());
        boolean tied = index == opcode.tiedSource();
        if (mnemonic.source().isByteFloat() && slot.type().isHalf()) {
            // The conversion picks its bytes itself.
            element = new Part(0, 32, false);
        }
        boolean high = element.bits() == 16 && has(tied ? Modifiers.OP_SEL_DEF : Modifiers.opSel(index));
        Part part = high ? new Part(16, 16, false) : element;
        if (instruction.encoding == Encoding.SDWA && factor) {
            part = sdwaPart(index == 0 ? Modifiers.SRC0_SEL : Modifiers.SRC1_SEL, has(Modifiers.sext(index)));
        }
        // A dot product applies the modifiers of its packed factors itself.
        boolean modified =
                !(opcode.has(Trait.DOT) && (factor || !mnemonic.result().isFloat()));
        return new LaneSource(
                instruction,
                index,
                slot.type(),
                part,
                element,
                modified && has(Modifiers.abs(index)),
                modified && has(Modifiers.neg(index)));
    }

    private LaneDestination destination() {
        int first = Registers.first(instruction.defs[0]);
        Slot slot = opcode.def(0);
        String stem = mnemonic.stem();
        if (mnemonic.result().isByteFloat() && !slot.type().isHalf()) {
            int select = Modifiers.get(instruction.modifiers, Modifiers.OP_SEL) >> 2;
            return stem.equals("cvt_sr")
                    ? new LaneDestination(first, 8 * select, 8, Rest.PRESERVED)
                    : new LaneDestination(first, 8 * (select & 2), 16, Rest.PRESERVED);
        } else if (stem.equals("cvt_sr") && mnemonic.result().bits() == 16) {
            return new LaneDestination(first, has(Modifiers.OP_SEL_DEF) ? 16 : 0, 16, Rest.PRESERVED);
        } else if (slot.dwords() > 1) {
            return new LaneDestination(first, 0, 64, Rest.CLEARED);
        } else if (instruction.encoding == Encoding.SDWA && !mnemonic.source().isByteFloat()) {
            Part part = sdwaPart(Modifiers.DST_SEL, false);
            if (part.bits() < 32) {
                Rest rest = Rest.values()[Math.min(Modifiers.get(instruction.modifiers, Modifiers.DST_UNUSED), 2)];
                return new LaneDestination(first, part.offset(), part.bits(), rest);
            }
        }
        if (!slot.type().isHalf()) {
            return new LaneDestination(first, 0, 32, Rest.CLEARED);
        }
        boolean high = has(Modifiers.OP_SEL_DEF);
        return new LaneDestination(first, high ? 16 : 0, 16, !high && clearsHighHalf() ? Rest.CLEARED : Rest.PRESERVED);
    }

    /** gfx9 kept the older behaviour for the 16-bit instructions that it did not redefine. */
    private boolean clearsHighHalf() {
        boolean redefined = !target.has(opcode, Encoding.E32)
                || Set.of("mac", "madak", "madmk").contains(mnemonic.stem());
        return target.has(Feature.ZEROES_HIGH_HALF)
                && (!redefined
                        || !target.generation().atLeast(Generation.GFX9)
                        || mnemonic.stem().endsWith("legacy"));
    }

    private Part sdwaPart(long field, boolean signed) {
        int select = Modifiers.get(instruction.modifiers, field);
        return switch (select) {
            case Modifiers.SELECT_DWORD -> new Part(0, 32, signed);
            case Modifiers.SELECT_WORD_0, Modifiers.SELECT_WORD_1 -> new Part(16 * (select & 1), 16, signed);
            default -> new Part(8 * select, 8, signed);
        };
    }

    private LaneFunction withOutputModifiers(LaneFunction function) {
        DataType type = mnemonic.result();
        boolean clamps = has(Modifiers.CLAMP);
        if (!type.isFloat()) {
            boolean saturates = clamps
                    && type.bits() <= 32
                    && !mnemonic.source().isFloat()
                    && !mnemonic.stem().contains("pk_u");
            if (clamps && mnemonic.stem().matches("(pk_)?add_m(in|ax)")) {
                return (lane, a, b, c) -> Math.max(0, function.apply(lane, a, b, c));
            }
            return saturates ? (lane, a, b, c) -> type.saturate(function.apply(lane, a, b, c)) : function;
        } else if (mnemonic.stem().matches("cvt_(pk|sr).*")
                || mnemonic.source().isByteFloat()
                || opcode.has(Trait.DOT)) {
            return function;
        }
        double factor = OUTPUT_FACTORS[Modifiers.get(instruction.modifiers, Modifiers.OMOD)];
        LaneFunction scaled = factor == 1
                ? function
                : (lane, a, b, c) -> lane.unit.scaleOutput(function.apply(lane, a, b, c), factor);
        return clamps ? (lane, a, b, c) -> lane.unit.clamp(scaled.apply(lane, a, b, c)) : scaled;
    }

    private boolean has(long modifier) {
        return Modifiers.has(instruction.modifiers, modifier);
    }
}
