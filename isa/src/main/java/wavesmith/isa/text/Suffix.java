package wavesmith.isa.text;

import java.util.List;
import wavesmith.isa.Instruction;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Opcode;

/** A modifier that follows an instruction's operands, such as {@code glc} or {@code op_sel:[1,0]}, in both directions. */
interface Suffix {
    /** Prints a space and the modifier, unless the instruction has its default. */
    void print(Instruction instruction, StringBuilder out);

    /** Takes the modifier if it comes next, and says whether it did. */
    boolean parse(Cursor in, Instruction instruction);

    /** Takes {@code name:} if it comes next. */
    static boolean acceptKey(Cursor in, String name) {
        if (!in.acceptWord(name)) {
            return false;
        }
        in.expect(':');
        return true;
    }

    private static StringBuilder printKey(String name, StringBuilder out) {
        return out.append(' ').append(name).append(':');
    }

    /** A bare word that sets a bit. */
    record Flag(String name, long mask) implements Suffix {
        @Override
        public void print(Instruction instruction, StringBuilder out) {
            if (Modifiers.has(instruction.modifiers, mask)) {
                out.append(' ').append(name);
            }
        }

        @Override
        public boolean parse(Cursor in, Instruction instruction) {
            if (!in.acceptWord(name)) {
                return in.startsWith("no") && in.acceptWord("no" + name);
            }
            instruction.modifiers |= mask;
            return true;
        }
    }

    /** A spelling that is read but never printed. */
    record Synonym(Suffix spelling) implements Suffix {
        @Override
        public void print(Instruction instruction, StringBuilder out) {
            // Another suffix or an operand prints these bits.
        }

        @Override
        public boolean parse(Cursor in, Instruction instruction) {
            return spelling.parse(in, instruction);
        }
    }

    /** {@code name:number}, in hexadecimal from {@code firstInHex} up. */
    record Amount(String name, long mask, int firstInHex, boolean printsZero) implements Suffix {
        Amount(String name, long mask) {
            this(name, mask, Integer.MAX_VALUE, false);
        }

        @Override
        public void print(Instruction instruction, StringBuilder out) {
            int value = Modifiers.get(instruction.modifiers, mask);
            if (value != 0 || printsZero) {
                printKey(name, out)
                        .append(value < firstInHex ? Integer.toString(value) : "0x" + Integer.toHexString(value));
            }
        }

        @Override
        public boolean parse(Cursor in, Instruction instruction) {
            if (!acceptKey(in, name)) {
                return false;
            }
            instruction.modifiers =
                    Modifiers.with(instruction.modifiers, mask, in.integer(0, Modifiers.get(mask, mask)));
            return true;
        }
    }

    /** {@code name:VALUE}, where each value has a name. The text may leave out the names' common prefix. */
    record Choice(String name, long mask, String prefix, List<String> values, boolean printsZero) implements Suffix {
        @Override
        public void print(Instruction instruction, StringBuilder out) {
            int value = Modifiers.get(instruction.modifiers, mask);
            if (value != 0 || printsZero) {
                printKey(name, out).append(prefix).append(values.get(value));
            }
        }

        @Override
        public boolean parse(Cursor in, Instruction instruction) {
            if (!acceptKey(in, name)) {
                return false;
            }
            in.accept(prefix);
            boolean isNumber = name.startsWith("matrix") && Cursor.isDigit(in.peek());
            int value = isNumber
                    ? in.integer(0, values.size() - 1)
                    : in.choice(values, "a value such as " + prefix + values.getFirst());
            instruction.modifiers = Modifiers.with(instruction.modifiers, mask, value);
            return true;
        }
    }

    /** {@code name:[a,b,...]}, for the bits of a mask in groups of equal width, lowest first. */
    record Elements(String name, long mask, int width, boolean printsDefault) implements Suffix {
        Elements(String name, long mask) {
            this(name, mask, 1, false);
        }

        @Override
        public void print(Instruction instruction, StringBuilder out) {
            if (!printsDefault && !Modifiers.has(instruction.modifiers ^ instruction.opcode.defaultModifiers(), mask)) {
                return;
            }
            printKey(name, out);
            print(Long.compress(instruction.modifiers, mask), Long.bitCount(mask) / width, width, out);
        }

        static void print(long bits, int count, int width, StringBuilder out) {
            for (int i = 0; i < count; i++) {
                out.append(i == 0 ? '[' : ',').append(bits >> (i * width) & ((1 << width) - 1));
            }
            out.append(']');
        }

        @Override
        public boolean parse(Cursor in, Instruction instruction) {
            if (!acceptKey(in, name)) {
                return false;
            }
            // The .h of an operand has set its op_sel bit already.
            long kept = instruction.modifiers & ~(mask & ~Modifiers.OP_SEL);
            instruction.modifiers = kept | Long.expand(parse(in, Long.bitCount(mask) / width, width), mask);
            return true;
        }

        /** Takes a list. One of single bits may stop early, or go on with zeros. */
        static long parse(Cursor in, int count, int width) {
            in.expect('[');
            long bits = 0;
            int index = 0;
            do {
                bits |= (long) in.integer(0, index < count ? (1 << width) - 1 : 0) << (index * width);
                index++;
            } while (index < Math.max(count, 4) && in.accept(','));
            if (width > 1 && index < count) {
                throw in.error("expected " + count + " values");
            }
            in.expect(']');
            return bits;
        }
    }

    /** The op_sel of v_fmac_f16, whose text repeats the result's bit for the tied source. */
    record TiedSelects() implements Suffix {
        private static final Suffix ALL = new Elements("op_sel", Modifiers.OP_SEL);

        @Override
        public void print(Instruction instruction, StringBuilder out) {
            long tied = Modifiers.has(instruction.modifiers, Modifiers.OP_SEL_DEF) ? Modifiers.opSel(2) : 0;
            ALL.print(instruction.copy().withModifiers(instruction.modifiers | tied), out);
        }

        @Override
        public boolean parse(Cursor in, Instruction instruction) {
            boolean found = ALL.parse(in, instruction);
            instruction.modifiers &= ~Modifiers.opSel(2);
            return found;
        }
    }

    /** The op_sel of a conversion between a byte and half a register, which shows only the bit for that half. */
    record HalfBesideByte() implements Suffix {
        @Override
        public void print(Instruction instruction, StringBuilder out) {
            long half = instruction.modifiers & instruction.opcode.halves();
            listed(instruction.opcode).print(instruction.copy().withModifiers(half), out);
        }

        @Override
        public boolean parse(Cursor in, Instruction instruction) {
            return listed(instruction.opcode).parse(in, instruction);
        }

        private static Suffix listed(Opcode opcode) {
            long sources = Modifiers.opSel(0) | (opcode.tiedSource() < 0 ? 0 : Modifiers.opSel(1));
            return new Elements("op_sel", sources | Modifiers.OP_SEL_DEF);
        }
    }

    /** {@code byte_sel:number} for a source. Its high bit is the op_sel of source 0. */
    record SourceByte() implements Suffix {
        @Override
        public void print(Instruction instruction, StringBuilder out) {
            int selects = Modifiers.get(instruction.modifiers, instruction.opcode.byteSelects());
            if (selects != 0) {
                printKey("byte_sel", out).append(reverse(selects));
            }
        }

        @Override
        public boolean parse(Cursor in, Instruction instruction) {
            if (!acceptKey(in, "byte_sel")) {
                return false;
            }
            instruction.modifiers =
                    Modifiers.with(instruction.modifiers, instruction.opcode.byteSelects(), reverse(in.integer(0, 3)));
            return true;
        }

        private static int reverse(int twoBits) {
            return Integer.reverse(twoBits) >>> (Integer.SIZE - 2);
        }
    }

    /** {@code offset:number}, or one byte of the offset. */
    record Offset(String name, int mask) implements Suffix {
        @Override
        public void print(Instruction instruction, StringBuilder out) {
            if ((instruction.offset & mask) != 0) {
                printKey(name, out).append(Integer.compress(instruction.offset, mask));
            }
        }

        @Override
        public boolean parse(Cursor in, Instruction instruction) {
            if (!acceptKey(in, name)) {
                return false;
            }
            int value = mask == -1
                    ? in.integer(Integer.MIN_VALUE, Integer.MAX_VALUE)
                    : in.integer(0, Integer.compress(mask, mask));
            instruction.offset = (instruction.offset & ~mask) | Integer.expand(value, mask);
            return true;
        }
    }

    /** {@code mul:2}, {@code mul:4} or {@code div:2}. */
    record OutputMultiplier() implements Suffix {
        private static final List<String> SPELLINGS = List.of("mul:1", "mul:2", "mul:4", "div:2", "div:1");

        @Override
        public void print(Instruction instruction, StringBuilder out) {
            if (Modifiers.has(instruction.modifiers, Modifiers.OMOD)) {
                out.append(' ').append(SPELLINGS.get(Modifiers.get(instruction.modifiers, Modifiers.OMOD)));
            }
        }

        @Override
        public boolean parse(Cursor in, Instruction instruction) {
            for (int i = 0; i < SPELLINGS.size(); i++) {
                if (in.acceptWord(SPELLINGS.get(i))) {
                    instruction.modifiers = Modifiers.with(instruction.modifiers, Modifiers.OMOD, i & 3);
                    return true;
                }
            }
            return false;
        }
    }
}
