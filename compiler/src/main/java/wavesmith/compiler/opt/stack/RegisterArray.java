package wavesmith.compiler.opt.stack;

import java.util.Arrays;
import wavesmith.compiler.analysis.KnownBits;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.ir.Variables;

/**
 * A stack slot held as one variable for each dword, in the type of the narrowest access to it. An access at a variable offset
 * chooses among the dwords that its stride allows. One that covers part of a dword takes a lane, or else shifts and masks.
 */
final class RegisterArray {
    static final int MAX_BYTES = 512;
    private static final int MAX_INDEXED_BYTES = 128;
    /** A choice costs a compare and a select; a few hundred are what some trips to memory would take. */
    private static final int MAX_CHOICES = 320;

    private final StackSlot slot;
    private final Builder builder;
    private final Variables variables;
    private final Variables.Cell[] cells;
    private final Type[] types;

    RegisterArray(StackSlot slot, Builder builder, Variables variables) {
        this.slot = slot;
        this.builder = builder;
        this.variables = variables;
        this.cells = new Variables.Cell[Math.ceilDiv(slot.size(), 4)];
        this.types = new Type[cells.length];
        Arrays.fill(types, Type.I32);
        if (!isIndexed(slot)) {
            slot.accesses().forEach(this::suggestTypes);
        }
        Arrays.setAll(cells, i -> variables.add(types[i]));
    }

    private void suggestTypes(StackSlot.Use use) {
        Type scalar = use.type().scalar();
        if ((isLane(use) || isWholeDwords(use)) && (scalar.bits() == 8 || scalar.bits() == 16 || scalar.bits() == 32)) {
            Type type = scalar.bits() == 32 ? scalar : Type.vector(scalar, 32 / scalar.bits());
            for (int i = (int) use.offset() / 4; 4L * i < use.offset() + use.bytes(); i++) {
                types[i] = isLane(use) || types[i].equals(Type.I32) ? type : types[i];
            }
        }
    }

    private static boolean isLane(StackSlot.Use use) {
        return isPlain(use) && use.bytes() <= 2 && !use.type().isVector() && use.offset() % use.bytes() == 0;
    }

    private static boolean isWholeDwords(StackSlot.Use use) {
        return isPlain(use) && use.bytes() % 4 == 0 && use.offset() % 4 == 0;
    }

    private static boolean isPlain(StackSlot.Use use) {
        return !use.position().isDynamic()
                && use.type().bits() == 8 * use.bytes()
                && !use.type().scalar().isPointer();
    }

    static boolean isIndexed(StackSlot slot) {
        for (StackSlot.Use use : slot.accesses()) {
            if (use.position().isDynamic()) {
                return true;
            }
        }
        return false;
    }

    static boolean suits(StackSlot slot) {
        int choices = 0;
        for (StackSlot.Use use : slot.accesses()) {
            Type type = use.type();
            if (type.isAggregate()
                    || (type.scalar().isPointer() && type.scalar().bits() > 64)) {
                return false;
            }
            if (use.position().isDynamic()) {
                int alignment = alignment(slot, use);
                if (use.bytes() > slot.size() || (alignment < 4 && use.bytes() > alignment)) {
                    return false;
                }
                choices += Math.ceilDiv(use.bytes(), 4) * Math.ceilDiv(slot.size(), stride(use));
            }
        }
        return slot.size() <= (choices > 0 ? MAX_INDEXED_BYTES : MAX_BYTES) && choices <= MAX_CHOICES;
    }

    /** That of the offset in the slot, of which the address tells only as much as the slot itself is aligned. */
    private static int alignment(StackSlot slot, StackSlot.Use use) {
        int promised =
                Math.min(use.node().access().alignment(), (int) slot.alloca().immediate());
        return Math.max(
                promised, KnownBits.alignment(use.offset() | use.position().stride()));
    }

    private static int stride(StackSlot.Use use) {
        return Math.max(4, use.position().stride());
    }

    void replaceAccesses() {
        for (StackSlot.Use use : slot.accesses()) {
            Node node = use.node();
            builder.before(node);
            if (node.is(Op.LOAD)) {
                node.replaceWith(
                        isLane(use) ? loadLane(use) : isWholeDwords(use) ? loadDwords(use) : new Window(use).load());
                continue;
            }
            if (isLane(use)) {
                storeLane(use, node.arg(1));
            } else if (isWholeDwords(use)) {
                storeDwords(use, node.arg(1));
            } else {
                new Window(use).store(node.arg(1));
            }
            node.remove();
        }
    }

    private Node readCell(int dword, Type type) {
        return convert(Op.BITCAST, variables.read(cells[dword]), type);
    }

    private void writeCell(int dword, Node value) {
        variables.write(cells[dword], convert(Op.BITCAST, value, types[dword]));
    }

    private Node lanesAround(StackSlot.Use use) {
        int dword = (int) use.offset() / 4;
        int lanes = 4 / use.bytes();
        return readCell(
                dword,
                types[dword].isVector() && types[dword].lanes() == lanes
                        ? types[dword]
                        : Type.vector(use.type(), lanes));
    }

    private Node laneIndex(StackSlot.Use use) {
        return builder.i32(use.offset() % 4 / use.bytes());
    }

    private Node loadLane(StackSlot.Use use) {
        return convert(Op.BITCAST, extract(lanesAround(use), laneIndex(use)), use.type());
    }

    private void storeLane(StackSlot.Use use, Node value) {
        Node lanes = lanesAround(use);
        Node lane = convert(Op.BITCAST, value, lanes.type().scalar());
        writeCell((int) use.offset() / 4, builder.add(Op.INSERTELEMENT, lanes.type(), 0, lanes, lane, laneIndex(use)));
    }

    private static Type dwordOf(StackSlot.Use use) {
        return use.bytes() == 4
                ? use.type()
                : use.type().scalar().bits() == 32 ? use.type().scalar() : Type.I32;
    }

    private Node loadDwords(StackSlot.Use use) {
        Node[] dwords = new Node[use.bytes() / 4];
        Arrays.setAll(dwords, i -> readCell((int) use.offset() / 4 + i, dwordOf(use)));
        return dwords.length == 1 ? dwords[0] : convert(Op.BITCAST, vector(dwords), use.type());
    }

    private void storeDwords(StackSlot.Use use, Node value) {
        int count = use.bytes() / 4;
        Node dwords = count == 1 ? value : convert(Op.BITCAST, value, Type.vector(dwordOf(use), count));
        for (int i = 0; i < count; i++) {
            writeCell((int) use.offset() / 4 + i, count == 1 ? dwords : extract(dwords, builder.i32(i)));
        }
    }

    /** The dwords that one access touches, seen as one integer. */
    private final class Window {
        private final StackSlot.Use use;
        private final Node offset;
        private final Type type;
        private final Node shift;

        Window(StackSlot.Use use) {
            this.use = use;
            if (use.position().isDynamic()) {
                offset = dynamicOffset();
                type = Type.dwords(Math.ceilDiv(use.bytes(), 4));
                shift = alignment(slot, use) >= 4 ? builder.i32(0) : apply(Op.SHL, apply(Op.AND, offset, 3), 3);
            } else {
                offset = builder.i32(use.offset());
                type = Type.dwords(Math.ceilDiv((int) use.offset() % 4 + use.bytes(), 4));
                shift = builder.i32(use.offset() % 4 * 8);
            }
        }

        private Node dynamicOffset() {
            Node sum = builder.i32(use.offset());
            for (Node pointer = use.position().pointer(); pointer != slot.alloca(); pointer = pointer.arg(0)) {
                if (pointer.is(Op.PTRADD) && !pointer.arg(1).isConstant()) {
                    Node step = resize(pointer.arg(1), Type.I32);
                    sum = sum.isConstant(0) ? step : binary(Op.ADD, step, sum);
                }
            }
            return sum;
        }

        Node load() {
            Node bits = shift.isConstant(0) ? read() : binary(Op.LSHR, read(), resize(shift, type));
            return fromInteger(resize(bits, Type.integer(use.type().bits())), use.type());
        }

        void store(Node value) {
            Node bits = place(toInteger(value));
            if (8 * use.bytes() < type.bits()) {
                Node mask = place(builder.add(Op.SEXT, Type.integer(8 * use.bytes()), 0, builder.bool(true)));
                // The bytes around may never have been written; frozen, they cannot spoil the new ones.
                Node old = builder.add(Op.FREEZE, type, 0, read());
                bits = binary(Op.OR, binary(Op.XOR, old, binary(Op.AND, old, mask)), bits);
            }
            Node dwords = type.dwords() == 1 ? bits : builder.add(Op.BITCAST, vectorOf(type.dwords()), 0, bits);
            for (int i = 0; i < type.dwords(); i++) {
                writeDword(i, dwords == bits ? bits : extract(dwords, builder.i32(i)));
            }
        }

        private Node place(Node integer) {
            Node wide = resize(integer, type);
            return shift.isConstant(0) ? wide : binary(Op.SHL, wide, resize(shift, type));
        }

        private Node read() {
            Node[] dwords = new Node[type.dwords()];
            for (int i = 0; i < dwords.length; i++) {
                dwords[i] = readDword(i);
            }
            return dwords.length == 1 ? dwords[0] : builder.add(Op.BITCAST, type, 0, vector(dwords));
        }

        private Node readDword(int dword) {
            if (!use.position().isDynamic()) {
                return readCell((int) use.offset() / 4 + dword, Type.I32);
            }
            Node[] choices = choices(dword);
            return switch (choices.length) {
                case 0 -> builder.function().undef(Type.I32);
                case 1 -> choices[0];
                default -> extract(vector(choices), index());
            };
        }

        private void writeDword(int dword, Node value) {
            if (!use.position().isDynamic()) {
                writeCell((int) use.offset() / 4 + dword, value);
                return;
            }
            Node[] choices = choices(dword);
            if (choices.length > 0) {
                Node vector = vector(choices);
                Node changed = builder.add(Op.INSERTELEMENT, vector.type(), 0, vector, value, index());
                for (int i = 0; i < choices.length; i++) {
                    variables.write(choice(dword, i), extract(changed, builder.i32(i)));
                }
            }
        }

        private Node[] choices(int dword) {
            Node[] choices = new Node[choiceCount(dword)];
            for (int i = 0; i < choices.length; i++) {
                choices[i] = variables.read(choice(dword, i));
            }
            return choices;
        }

        /** How many strides the offset is from the slot's start. */
        private Node index() {
            return apply(Op.LSHR, offset, Integer.numberOfTrailingZeros(stride(use)));
        }

        private int firstChoice(int dword) {
            return Math.floorMod(use.offset(), stride(use)) / 4 + dword;
        }

        private int choiceCount(int dword) {
            return Math.max(0, Math.ceilDiv(cells.length - firstChoice(dword), stride(use) / 4));
        }

        private Variables.Cell choice(int dword, int index) {
            return cells[firstChoice(dword) + index * (stride(use) / 4)];
        }
    }

    private static Type vectorOf(int dwords) {
        return Type.vector(Type.I32, dwords);
    }

    private Node vector(Node[] dwords) {
        Node vector = builder.function().undef(Type.vector(dwords[0].type(), dwords.length));
        for (int i = 0; i < dwords.length; i++) {
            vector = builder.add(Op.INSERTELEMENT, vector.type(), 0, vector, dwords[i], builder.i32(i));
        }
        return vector;
    }

    private Node extract(Node vector, Node index) {
        return builder.add(Op.EXTRACTELEMENT, vector.type().scalar(), 0, vector, index);
    }

    private Node binary(Op op, Node left, Node right) {
        return builder.add(op, left.type(), 0, left, right);
    }

    private Node apply(Op op, Node left, int constant) {
        return binary(op, left, builder.i32(constant));
    }

    private Node resize(Node integer, Type type) {
        int difference = type.bits() - integer.type().bits();
        return difference == 0 ? integer : builder.add(difference > 0 ? Op.ZEXT : Op.TRUNC, type, 0, integer);
    }

    private static Type withoutPointers(Type type) {
        return type.scalar().isPointer()
                ? type.withScalar(Type.integer(type.scalar().bits()))
                : type;
    }

    private Node toInteger(Node value) {
        Node plain = convert(Op.PTRTOINT, value, withoutPointers(value.type()));
        return convert(Op.BITCAST, plain, Type.integer(value.type().bits()));
    }

    private Node fromInteger(Node integer, Type type) {
        return convert(Op.INTTOPTR, convert(Op.BITCAST, integer, withoutPointers(type)), type);
    }

    private Node convert(Op op, Node value, Type type) {
        return value.type().equals(type) ? value : builder.add(op, type, 0, value);
    }
}
