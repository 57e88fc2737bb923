package wavesmith.emulator.execute;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import wavesmith.emulator.state.LaneAddress;
import wavesmith.emulator.state.Region;
import wavesmith.emulator.state.Wave;
import wavesmith.isa.Instruction;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;
import wavesmith.isa.Trait;

/** Loads through the scalar cache. */
final class ScalarMemory {
    private ScalarMemory() {}

    static @Nullable Operation of(Instruction instruction, OpcodeName mnemonic, Target target) {
        if (instruction.opcode.has(Trait.CACHE_CONTROL)) {
            return wave -> wave.invalidatesScalarCache = true;
        }
        return switch (mnemonic.stem()) {
            case "load" ->
                wave -> load(wave, instruction, mnemonic.result(), wave.scalar(instruction.sources[0]), Long.MAX_VALUE);
            case "buffer_load" ->
                wave -> {
                    BufferResource buffer = BufferResource.at(wave, Operand.number(instruction.sources[0]), target);
                    load(
                            wave,
                            instruction,
                            mnemonic.result(),
                            buffer.base(),
                            Math.max(buffer.stride(), 1) * buffer.records());
                };
            case "memtime", "memrealtime" -> wave -> wave.setScalar(instruction.defs[0], wave.executed);
            default -> null;
        };
    }

    private static void load(Wave wave, Instruction instruction, DataType type, long base, long limit) {
        long offset = wave.scalar(instruction.sources[1]) * VectorMemory.offsetScale(instruction) + instruction.offset;
        int def = instruction.defs[0];
        int dwords = Operand.width(def);
        if (offset >= limit) {
            Arrays.fill(wave.sgprs, Operand.number(def), Operand.number(def) + dwords, 0);
            return;
        } else if (type.bits() < Integer.SIZE) {
            wave.setScalar(
                    def, type.extend(LaneAddress.global(wave, base + offset).load(type.bits() / Byte.SIZE)));
            return;
        }
        // Hardware ignores the low two bits of the base and of the offset, each by itself.
        long address = (base & ~3) + (offset & ~3);
        Region region = wave.workgroup.memory().regionAt(address);
        int needed = neededBytes(address, dwords);
        for (int i = 0; i < dwords; i++) {
            long at = address + (long) Integer.BYTES * i;
            LaneAddress place = new LaneAddress(wave, region, at, LaneAddress.Space.GLOBAL);
            boolean inRange = offset + (long) Integer.BYTES * i < limit;
            if (inRange && Integer.BYTES * i < needed) {
                region.require(at, 1, "reads");
                if (!Modifiers.has(instruction.modifiers, Modifiers.GLC)) {
                    place.requireScalarCoherent();
                }
            }
            wave.setScalar(Operand.part(def, i, 1), inRange ? place.loadScalar() : 0);
        }
    }

    /**
     * Compilers widen a scalar load to the next size when its alignment shows that no further page is
     * touched. Such a load needs only a little more than its first half to exist.
     */
    private static int neededBytes(long address, int dwords) {
        int bytes = Integer.BYTES * dwords;
        return address % bytes == 0 ? bytes / 2 + 1 : bytes;
    }
}
