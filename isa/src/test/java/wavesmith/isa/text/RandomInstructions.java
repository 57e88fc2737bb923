package wavesmith.isa.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import wavesmith.isa.Encoding;
import wavesmith.isa.Feature;
import wavesmith.isa.Format;
import wavesmith.isa.Immediate;
import wavesmith.isa.Instruction;
import wavesmith.isa.MemoryShapes;
import wavesmith.isa.Opcode;
import wavesmith.isa.Operand;
import wavesmith.isa.OperandRules;
import wavesmith.isa.Slot;
import wavesmith.isa.Target;
import wavesmith.isa.Trait;
import wavesmith.isa.VgprBanks;

/** Draws legal instructions with random operands and modifiers, for every opcode and encoding of a target. */
final class RandomInstructions {
    private static final int MOST_ATTEMPTS = 5_000;

    private final Target target;
    private final OperandRules rules;
    private final Random random;
    private final List<Opcode> dualHalves = new ArrayList<>();

    RandomInstructions(Target target, long seed) {
        this.target = target;
        rules = new OperandRules(target);
        random = new Random(seed);
        for (int id = 0; id < Opcode.count(); id++) {
            if (target.has(Opcode.of(id), Encoding.DUAL) || target.has(Opcode.of(id), Encoding.WIDE_DUAL)) {
                dualHalves.add(Opcode.of(id));
            }
        }
    }

    /** A target for each instruction set, and for each generation of RDNA one with waves of 64 lanes. */
    static List<Target> oneOfEachInstructionSet() {
        List<Target> targets = new ArrayList<>();
        for (String name :
                "600 700 803 810 900 9-generic 904 906 908 90a 942 9-4-generic 950 1010 1012 1013 1030 1100 1150 1201 1250 1251"
                        .split(" ", -1)) {
            targets.add(Target.named("gfx" + name));
        }
        for (String name : List.of("gfx1031", "gfx1101", "gfx1200")) {
            targets.add(Target.named(name).withWaveSize(64));
        }
        targets.removeIf(target -> !target.name().matches(System.getProperty("wavesmith.targets", ".*")));
        return targets;
    }

    List<Instruction> everyForm(int samples) {
        List<Instruction> instructions = new ArrayList<>();
        for (int id = 0; id < Opcode.count(); id++) {
            for (Encoding encoding : Encoding.values()) {
                for (int i = 0; i < samples && target.has(Opcode.of(id), encoding); i++) {
                    instructions.add(legal(Opcode.of(id), encoding));
                }
            }
        }
        return instructions;
    }

    private Instruction legal(Opcode opcode, Encoding encoding) {
        Instruction instruction;
        int attempts = 0;
        do {
            instruction = draw(opcode, encoding);
            if (encoding.isDual()) {
                Instruction other = draw(otherHalf(encoding), encoding);
                instruction.literal =
                        other.hasLiteral() && instruction.hasLiteral() ? other.literal : instruction.literal;
                if (opcode.canBeDualY(target, encoding)) {
                    other.partner = instruction;
                    instruction = other;
                } else {
                    instruction.partner = other;
                }
            }
        } while ((!rules.isLegal(instruction) || LlvmGaps.covers(target, instruction)) && ++attempts < MOST_ATTEMPTS);
        assertThat(rules.problem(instruction)).as("%s as %s", opcode, encoding).isNull();
        return instruction;
    }

    private Instruction draw(Opcode opcode, Encoding encoding) {
        Instruction instruction = new Instruction(opcode).withEncoding(encoding);
        long sparse = random.nextLong() & (random.nextBoolean() ? -1 : random.nextLong());
        instruction.modifiers ^= sparse & rules.encodableModifiers(opcode, encoding);
        boolean isMemory = encoding == Encoding.FIXED && !opcode.format().isScalarAlu();
        for (int i = 0; i < instruction.defs.length; i++) {
            int width = isMemory
                    ? MemoryShapes.resultWidth(target, opcode, instruction.modifiers)
                    : opcode.def(i).width(target);
            instruction.defs[i] = operand(opcode.def(i), rules.defKinds(opcode, i), width);
        }
        for (int i = 0; i < instruction.sources.length; i++) {
            int width = opcode.has(Trait.CHOSEN_FORMATS) && i < 2
                    ? opcode.chosenWidth(instruction.modifiers, i)
                    : opcode.source(i).width(target);
            instruction.sources[i] = operand(
                    opcode.source(i), rules.kinds(opcode, encoding, i), width == 0 ? 1 + random.nextInt(2) : width);
        }
        if (opcode.format() == Format.MIMG) {
            imageOperands(instruction);
        }
        tie(instruction);
        instruction.offset = offset(opcode, isMemory);
        instruction.literal = instruction.hasLiteral() ? literal(instruction) : 0;
        if (instruction.hasLiteral() && target.has(Feature.WIDE_LITERALS) && random.nextBoolean()) {
            instruction.withWideLiteral(random.nextLong() >> random.nextInt(64) << (32 * random.nextInt(2)));
        }
        return instruction;
    }

    private void tie(Instruction instruction) {
        Opcode opcode = instruction.opcode;
        Format format = opcode.format();
        if (opcode.tiedSource() >= 0) {
            instruction.sources[opcode.tiedSource()] = instruction.defs[0];
        }
        instruction.implyUpdatedDefs();
        if (opcode.has(Trait.ATOMIC)
                && format != Format.DS
                && !format.isFlatFamily()
                && instruction.defs[0] != Operand.NONE) {
            instruction.defs[0] = Operand.part(
                    instruction.sources[MemoryShapes.dataSource(format)], 0, Operand.width(instruction.defs[0]));
        }
    }

    private void imageOperands(Instruction instruction) {
        Opcode opcode = instruction.opcode;
        if (MemoryShapes.hasRayGroups(target, opcode) && random.nextBoolean()) {
            int[] groups = MemoryShapes.rayGroups(opcode, instruction.modifiers);
            instruction.sources = Arrays.copyOf(instruction.sources, Format.IMAGE_ADDRESS + groups.length);
            for (int i = 0; i < groups.length; i++) {
                instruction.sources[Format.IMAGE_ADDRESS + i] = register(Operand.VGPR, groups[i], VgprBanks.SIZE);
            }
            return;
        }
        int registers = MemoryShapes.imageAddressWidth(target, opcode, instruction.modifiers);
        int count = random.nextBoolean() ? 1 : Math.min(registers, target.maxImageAddresses() - random.nextInt(2));
        int[] sources = Arrays.copyOf(instruction.sources, Format.IMAGE_ADDRESS + Math.max(count, 1));
        if (opcode.has(Trait.STORE)) {
            sources[2] = operand(
                    opcode.source(2),
                    rules.kinds(opcode, Encoding.FIXED, 2),
                    MemoryShapes.imageDataWidth(target, opcode, instruction.modifiers));
        }
        for (int i = Format.IMAGE_ADDRESS; i < sources.length; i++) {
            int width =
                    i < sources.length - 1 ? 1 : MemoryShapes.addressTupleWidth(registers - (i - Format.IMAGE_ADDRESS));
            sources[i] = register(Operand.VGPR, width, VgprBanks.SIZE);
        }
        instruction.sources = sources;
    }

    private int operand(Slot slot, int kinds, int width) {
        int kind;
        do {
            kind = random.nextInt(Operand.SPECIAL + 1);
        } while ((kinds >> kind & 1) == 0);
        if (slot.isLaneMask() && kind == Operand.SGPR && random.nextBoolean()) {
            return target.vcc();
        }
        return switch (kind) {
            case Operand.NONE -> Operand.NONE;
            case Operand.SGPR ->
                random.nextInt(4) == 0 ? namedSgpr(width) : register(kind, width, Operand.SGPR_NUMBERS);
            case Operand.INLINE ->
                random.nextBoolean()
                        ? Operand.inlineInteger(random.nextInt(-16, 65))
                        : Operand.inlineCode(240 + random.nextInt(9));
            case Operand.LITERAL -> Operand.LITERAL_MARKER;
            case Operand.SPECIAL ->
                Operand.special(
                        random.nextBoolean()
                                ? Operand.FLAT_SCRATCH_BASE_LO + random.nextInt(10)
                                : Operand.VCCZ + random.nextInt(3));
            default -> register(kind, width, VgprBanks.SIZE);
        };
    }

    private Opcode otherHalf(Encoding encoding) {
        Opcode half;
        do {
            half = dualHalves.get(random.nextInt(dualHalves.size()));
        } while (!target.has(half, encoding));
        return half;
    }

    private int namedSgpr(int width) {
        int[] numbers = {Operand.VCC_LO, Operand.VCC_HI, Operand.NULL, Operand.M0, Operand.EXEC_LO, Operand.EXEC_HI};
        return Operand.sgpr(numbers[random.nextInt(numbers.length)], width);
    }

    private int register(int kind, int width, int fileSize) {
        return Operand.register(
                kind, random.nextInt(fileSize - width + 1) & -target.tupleAlignment(kind, width), width);
    }

    private int offset(Opcode opcode, boolean isMemory) {
        if (random.nextInt(4) == 0 || (!isMemory && opcode.immediate() == Immediate.NONE)) {
            return 0;
        }
        if (isMemory) {
            int offset = random.nextInt(target.minOffset(opcode.format()), target.maxOffset(opcode.format()) + 1);
            return opcode.format() == Format.SMEM ? offset & -target.scalarOffsetUnit() : offset;
        }
        int bits = random.nextInt(1 << (1 + random.nextInt(16)));
        return opcode.immediate().isSigned() ? (short) bits : bits;
    }

    private int literal(Instruction instruction) {
        return switch (random.nextInt(4)) {
            case 0 -> random.nextInt(0x80);
            case 1 -> (short) random.nextInt();
            default -> hasHalfLiteral(instruction) ? random.nextInt(0x10000) : random.nextInt();
        };
    }

    private static boolean hasHalfLiteral(Instruction instruction) {
        for (int i = 0; i < instruction.sources.length; i++) {
            if (Operand.isLiteral(instruction.sources[i])
                    && instruction.opcode.source(i).type().isHalf()) {
                return true;
            }
        }
        return false;
    }
}
