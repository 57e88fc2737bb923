package wavesmith.emulator.execute;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongBinaryOperator;
import java.util.function.LongPredicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import wavesmith.emulator.state.Wave;
import wavesmith.isa.Instruction;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Operand;
import wavesmith.isa.Slot;

/** Scalar arithmetic. Operands are extended to longs as their type says, and results are exact until they are written. */
final class ScalarAlu {
    @FunctionalInterface
    private interface Formula {
        long apply(Wave wave, long a, long b);
    }

    private final Instruction instruction;
    private final OpcodeName mnemonic;
    private final int def;
    private final int bits;
    private final List<ToLongFunction<Wave>> operands = new ArrayList<>();

    private ScalarAlu(Instruction instruction, OpcodeName mnemonic) {
        this.instruction = instruction;
        this.mnemonic = mnemonic;
        this.def = instruction.defs.length == 0 ? Operand.NONE : instruction.defs[0];
        this.bits = mnemonic.source().bits();
        boolean signed = mnemonic.source().isSigned();
        for (int i = 0; i < instruction.sources.length; i++) {
            if (i != instruction.opcode.tiedSource()) {
                operands.add(operand(i));
            }
        }
        long immediate = Bits.field(instruction.offset, 0, 16, signed);
        while (operands.size() < 2) {
            operands.add(_ -> immediate);
        }
    }

    static @Nullable Operation of(Instruction instruction, OpcodeName mnemonic) {
        return new ScalarAlu(instruction, mnemonic).operation();
    }

    private @Nullable Operation operation() {
        String stem = mnemonic.stem();
        if (stem.startsWith("cmp_") || stem.startsWith("cmpk_")) {
            LaneFunction relation = Comparisons.of(stem.substring(stem.indexOf('_') + 1), mnemonic.source());
            return relation == null ? null : test((wave, a, b) -> relation.apply(new Lane(wave, mnemonic), a, b, 0));
        } else if (stem.endsWith("_saveexec") || stem.endsWith("_wrexec")) {
            return changeExec(stem.substring(0, stem.lastIndexOf('_')), stem.endsWith("_saveexec"));
        } else if (mnemonic.source().isFloat() || mnemonic.result().isFloat()) {
            return floating();
        }
        LongBinaryOperator logic = logic(stem);
        if (logic != null) {
            return nonZero((_, a, b) -> logic.applyAsLong(a, b));
        }
        Operation arithmetic = arithmetic();
        return arithmetic != null ? arithmetic : bitwise();
    }

    /** The scalar unit of later RDNA computes with floats just as a lane does. */
    private @Nullable Operation floating() {
        LaneFunction function =
                mnemonic.stem().startsWith("cvt") ? ConversionFunctions.of(mnemonic) : FloatFunctions.of(mnemonic);
        if (function == null || Modifiers.has(instruction.modifiers, Modifiers.CLAMP | Modifiers.OMOD)) {
            return null;
        }
        ToLongFunction<Wave> third = instruction.sources.length > 2 ? operand(2) : _ -> 0;
        return plain((wave, a, b) -> function.apply(new Lane(wave, mnemonic), a, b, third.applyAsLong(wave)));
    }

    private ToLongFunction<Wave> operand(int index) {
        ScalarSource source = new ScalarSource(instruction, index);
        Slot slot = instruction.opcode.source(index);
        int width = slot.type().isHalf() ? 16 : Integer.SIZE * slot.dwords();
        boolean signed = mnemonic.source().isSigned();
        // Only gfx12's transcendentals on scalars have sign modifiers.
        long sign = 1L << (width - 1);
        long kept = Modifiers.has(instruction.modifiers, Modifiers.abs(index)) ? ~sign : -1;
        long flipped = Modifiers.has(instruction.modifiers, Modifiers.neg(index)) ? sign : 0;
        return wave -> (Bits.field(source.read(wave), 0, width, signed) & kept) ^ flipped;
    }

    private @Nullable Operation arithmetic() {
        return switch (mnemonic.stem()) {
            case "mov", "movk", "movrels", "movreld", "movrelsd_2" -> plain((_, a, _) -> a);
            case "cmov", "cmovk" -> plain((wave, a, _) -> wave.scc ? a : wave.scalar(def));
            case "cselect" -> plain((wave, a, b) -> wave.scc ? a : b);
            case "sext" -> plain((_, a, _) -> mnemonic.source().extend(a));
            case "add" -> overflowing((_, a, b) -> a + b);
            case "sub" -> overflowing((_, a, b) -> a - b);
            case "addc" -> overflowing((wave, a, b) -> a + b + Bits.of(wave.scc));
            case "subb" -> overflowing((wave, a, b) -> a - b - Bits.of(wave.scc));
            case "addk" -> overflowing((wave, a, _) -> (int) wave.scalar(def) + a);
            case "lshl1_add" -> overflowing((_, a, b) -> (a << 1) + b);
            case "lshl2_add" -> overflowing((_, a, b) -> (a << 2) + b);
            case "lshl3_add" -> overflowing((_, a, b) -> (a << 3) + b);
            case "lshl4_add" -> overflowing((_, a, b) -> (a << 4) + b);
            case "add_nc" -> plain((_, a, b) -> a + b);
            case "sub_nc" -> plain((_, a, b) -> a - b);
            case "mul" -> plain((_, a, b) -> a * b);
            case "mulk" -> plain((wave, a, _) -> wave.scalar(def) * a);
            case "mul_hi" -> plain((_, a, b) -> (a * b) >> 32);
            case "abs" -> nonZero((_, a, _) -> Math.abs(a));
            case "absdiff" -> nonZero((_, a, b) -> Math.abs((long) (int) (a - b)));
            case "min" -> plain((wave, a, b) -> choose(wave, a < b, a, b));
            case "max" -> plain((wave, a, b) -> choose(wave, a > b, a, b));
            default -> null;
        };
    }

    private @Nullable Operation bitwise() {
        int last = bits - 1;
        boolean signed = mnemonic.source().isSigned();
        return switch (mnemonic.stem()) {
            case "not" -> nonZero((_, a, _) -> ~a);
            case "lshl" -> nonZero((_, a, b) -> a << (b & last));
            case "lshr" -> nonZero((_, a, b) -> a >>> (b & last));
            case "ashr" -> nonZero((_, a, b) -> a >> (b & last));
            case "bfe" -> nonZero((_, a, b) -> Bits.field(a, (int) b & last, (int) b >> 16 & 0x7f, signed));
            case "bfm" -> plain((_, a, b) -> Bits.mask(a & last) << (b & last));
            case "brev" -> plain((_, a, _) -> Long.reverse(a) >>> (Long.SIZE - bits));
            case "bcnt0" -> nonZero((_, a, _) -> bits - Long.bitCount(a));
            case "bcnt1" -> nonZero((_, a, _) -> Long.bitCount(a));
            case "ctz" -> plain((_, a, _) -> Bits.trailingZeros(a));
            case "ff0" -> plain((_, a, _) -> Bits.trailingZeros(~a & Bits.mask(bits)));
            case "clz" -> plain((_, a, _) -> Bits.leadingZeros(a, bits));
            case "cls" -> plain((_, a, _) -> Bits.leadingSigns(a, bits));
            case "bitset0" -> plain((wave, a, _) -> wave.scalar(def) & ~(1L << (a & last)));
            case "bitset1" -> plain((wave, a, _) -> wave.scalar(def) | 1L << (a & last));
            case "bitcmp0" -> test((_, a, b) -> ~a >>> (b & last) & 1);
            case "bitcmp1" -> test((_, a, b) -> a >>> (b & last) & 1);
            case "bitreplicate" -> plain((_, a, _) -> Long.expand(a, 0x5555_5555_5555_5555L) * 3);
            case "wqm" -> nonZero((_, a, _) -> occupiedQuads(a) * 15);
            case "quadmask" -> nonZero((_, a, _) -> Long.compress(occupiedQuads(a), 0x1111_1111_1111_1111L));
            case "pack_ll" -> plain((_, a, b) -> Bits.halves(a, b));
            case "pack_lh" -> plain((_, a, b) -> Bits.halves(a, b >> 16));
            case "pack_hl" -> plain((_, a, b) -> Bits.halves(a >> 16, b));
            case "pack_hh" -> plain((_, a, b) -> Bits.halves(a >> 16, b >> 16));
            default -> null;
        };
    }

    private static @Nullable LongBinaryOperator logic(String stem) {
        return switch (stem) {
            case "and" -> (a, b) -> a & b;
            case "or" -> (a, b) -> a | b;
            case "xor" -> (a, b) -> a ^ b;
            case "nand" -> (a, b) -> ~(a & b);
            case "nor" -> (a, b) -> ~(a | b);
            case "xnor" -> (a, b) -> ~(a ^ b);
            case "and_not0" -> (a, b) -> ~a & b;
            case "and_not1" -> (a, b) -> a & ~b;
            case "or_not0" -> (a, b) -> ~a | b;
            case "or_not1" -> (a, b) -> a | ~b;
            default -> null;
        };
    }

    private @Nullable Operation changeExec(String stem, boolean savesOld) {
        LongBinaryOperator logic = logic(stem);
        if (logic == null) {
            return null;
        }
        int exec = Operand.sgpr(Operand.EXEC_LO, instruction.opcode.def(0).dwords());
        return plain((wave, a, _) -> {
            long old = wave.scalar(exec);
            wave.setScalar(exec, logic.applyAsLong(a, old));
            wave.scc = wave.scalar(exec) != 0;
            return savesOld ? old : wave.scalar(exec);
        });
    }

    private Operation plain(Formula formula) {
        ToLongFunction<Wave> first = operands.get(0);
        ToLongFunction<Wave> second = operands.get(1);
        return wave -> wave.setScalar(def, formula.apply(wave, first.applyAsLong(wave), second.applyAsLong(wave)));
    }

    private Operation test(Formula formula) {
        return settingScc(formula, result -> result != 0);
    }

    private Operation nonZero(Formula formula) {
        long written = Bits.mask(mnemonic.result().bits());
        return settingScc(formula, result -> (result & written) != 0);
    }

    /** Carry, borrow and signed overflow all say that the exact result does not fit its type. */
    private Operation overflowing(Formula formula) {
        return settingScc(formula, result -> mnemonic.result().extend(result) != result);
    }

    private Operation settingScc(Formula formula, LongPredicate condition) {
        return plain((wave, a, b) -> {
            long result = formula.apply(wave, a, b);
            wave.scc = condition.test(result);
            return result;
        });
    }

    private static long choose(Wave wave, boolean first, long a, long b) {
        wave.scc = first;
        return first ? a : b;
    }

    /** Returns the lowest bit of each group of four that has any bit set. */
    private static long occupiedQuads(long mask) {
        return (mask | mask >>> 1 | mask >>> 2 | mask >>> 3) & 0x1111_1111_1111_1111L;
    }
}
