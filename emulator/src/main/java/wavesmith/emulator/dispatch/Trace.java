package wavesmith.emulator.dispatch;

import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;
import wavesmith.emulator.execute.Step;
import wavesmith.emulator.number.FloatFormat;
import wavesmith.emulator.state.Registers;
import wavesmith.emulator.state.Wave;
import wavesmith.isa.Instruction;
import wavesmith.isa.Operand;
import wavesmith.isa.SlotType;
import wavesmith.isa.Trait;
import wavesmith.isa.object.SourceLine;

/** Describes each instruction that one wave has executed, with the values that it wrote. */
final class Trace {
    /** Fewer evenly spaced values than this read better when they are listed. */
    private static final int SHORTEST_PROGRESSION = 5;

    private final Wave wave;
    private final Consumer<String> lines;
    private long lastExec;
    private int placeWidth;

    Trace(Wave wave, Consumer<String> lines) {
        this.wave = wave;
        this.lines = lines;
        this.lastExec = wave.exec();
    }

    void after(Step step) {
        StringJoiner values = new StringJoiner(" ", " ; ", "").setEmptyValue("");
        for (Instruction half = step.instruction; half != null; half = half.partner) {
            for (int i = 0; i < half.defs.length; i++) {
                describe(half.defs[i], half.opcode.def(i).type(), values);
            }
        }
        if (step.opcode.has(Trait.WRITES_M0)) {
            values.add("m0=" + Integer.toHexString(wave.m0()));
        }
        if (step.opcode.has(Trait.WRITES_SCC)) {
            values.add(wave.scc ? "scc=1" : "scc=0");
        }
        if (wave.exec() != lastExec || step.opcode.has(Trait.WRITES_EXEC)) {
            lastExec = wave.exec();
            values.add("active: " + activeLanes());
        }
        lines.accept("%6x  %s%-56s%s"
                .formatted(step.address, place(step.line), step.text(), values)
                .stripTrailing());
    }

    /** The column of source lines, which is there from the first instruction that has one. It leaves out folders. */
    private String place(@Nullable SourceLine line) {
        String text = "";
        if (line != null) {
            text = new SourceLine(line.path().substring(line.path().lastIndexOf('/') + 1), line.line(), 0).toString();
            placeWidth = text.length() + 2 > placeWidth ? text.length() + 4 : placeWidth;
        }
        return text + " ".repeat(placeWidth - text.length());
    }

    /** A pair of registers is shown as one number, which it nearly always is, unless it holds two packed ones. */
    private void describe(int operand, SlotType type, StringJoiner values) {
        int[] registers = Registers.of(operand);
        boolean isPacked = type == SlotType.PACKED_F32 || type == SlotType.PACKED_B32;
        boolean isPair = type == SlotType.F64 || (registers.length == 2 && type != SlotType.F32 && !isPacked);
        int width = isPair && registers.length % 2 == 0 ? 2 : 1;
        for (int i = 0; i < registers.length; i += width) {
            int first = registers[i];
            IntToLongFunction bits =
                    lane -> word(first, lane) | (width == 2 ? word(first + 1, lane) << Integer.SIZE : 0);
            values.add(name(first, width) + "="
                    + (Registers.isVector(first) ? lanes(bits, type) : format(bits.applyAsLong(0), type)));
        }
    }

    private long word(int register, int lane) {
        return Integer.toUnsignedLong(
                Registers.isVector(register) ? wave.vector(register)[lane] : wave.sgprs[register]);
    }

    private static String name(int first, int width) {
        String name = Registers.name(first);
        if (width == 1) {
            return name;
        } else if (first == Operand.VCC_LO || first == Operand.EXEC_LO) {
            return name.replace("_lo", "");
        }
        return name.replaceFirst("\\d+", "[$0:" + Registers.name(first + 1).replaceFirst("\\D+", "") + "]");
    }

    /** Floating-point numbers are decimal and always have a point; everything else is hexadecimal. */
    private static String format(long bits, SlotType type) {
        return switch (type) {
            case F16 -> halves(bits, FloatFormat.F16, bits >>> Short.SIZE != 0);
            case PACKED_F16 -> halves(bits, FloatFormat.F16, true);
            case BF16 -> halves(bits, FloatFormat.BF16, bits >>> Short.SIZE != 0);
            case PACKED_BF16 -> halves(bits, FloatFormat.BF16, true);
            case F32, PACKED_F32 -> Float.toString(Float.intBitsToFloat((int) bits));
            case F64 -> Double.toString(Double.longBitsToDouble(bits));
            default -> Long.toHexString(bits);
        };
    }

    private static String halves(long bits, FloatFormat format, boolean both) {
        String low = Float.toString((float) format.value(bits & 0xffff));
        return both ? "(" + low + "," + (float) format.value(bits >>> Short.SIZE & 0xffff) + ")" : low;
    }

    /** Lists the lanes up to the last active one, with a dot for an inactive lane, and each run or progression once. */
    private String lanes(IntToLongFunction bits, SlotType type) {
        StringJoiner lanes = new StringJoiner(" ", "[", "]");
        int end = Long.SIZE - Long.numberOfLeadingZeros(wave.exec());
        int lane = 0;
        while (lane < end) {
            long value = bits.applyAsLong(lane);
            long step = lane + 1 < end && isActive(lane) ? bits.applyAsLong(lane + 1) - value : 0;
            int count = 1;
            while (lane + count < end
                    && isActive(lane + count) == isActive(lane)
                    && (!isActive(lane) || bits.applyAsLong(lane + count) == value + count * step)) {
                count++;
            }
            String text = isActive(lane) ? format(value, type) : ".";
            if (step == 0) {
                lanes.add(count > 1 ? text + "*" + count : text);
            } else if (count >= SHORTEST_PROGRESSION && !type.isFloat()) {
                lanes.add(text + " " + format(value + step, type) + " ... " + format(value + (count - 1) * step, type));
            } else {
                count = 1;
                lanes.add(text);
            }
            lane += count;
        }
        return lanes.toString();
    }

    private String activeLanes() {
        StringJoiner runs = new StringJoiner(",").setEmptyValue("none");
        int lane = 0;
        while (lane < Long.SIZE) {
            int first = lane++;
            if (isActive(first)) {
                while (lane < Long.SIZE && isActive(lane)) {
                    lane++;
                }
                runs.add(lane - first > 1 ? first + "-" + (lane - 1) : Integer.toString(first));
            }
        }
        return runs.toString();
    }

    private boolean isActive(int lane) {
        return (wave.exec() >>> lane & 1) != 0;
    }
}
