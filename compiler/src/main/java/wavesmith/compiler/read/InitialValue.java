package wavesmith.compiler.read;

import java.math.BigInteger;
import java.util.Arrays;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.ir.Variable;
import wavesmith.isa.file.HeapShare;

/** Lays a variable's initializer out as bytes and references to symbols. */
final class InitialValue {
    private static final int MAX_BYTES = 1 << 30;

    private final Variable variable;
    private final long room;
    private byte[] bytes = {};
    private int size;

    private InitialValue(Variable variable, long room) {
        this.room = room;
        this.variable = variable;
    }

    /** The room is how many bytes the heap still has for initial values. */
    static void define(Variable variable, Constant value, boolean isConstant, long room) {
        int space = variable.addressSpace();
        if ((space == AddressSpace.LDS || space == AddressSpace.REGION) && !(value instanceof Constant.Undefined)) {
            throw new Refusal(
                    variable.location(),
                    variable + " is in LDS, which cannot have an initial value",
                    "give it the value poison, and store to it in the kernel");
        }
        InitialValue layout = new InitialValue(variable, room);
        layout.place(value, 0);
        variable.define(Arrays.copyOf(layout.bytes, layout.size), isConstant);
    }

    private void place(Constant value, long offset) {
        Type type = value.type();
        if (value instanceof Constant.Bits bits) {
            placeBits(bits.value(), type.bits(), 8 * offset);
        } else if (value instanceof Constant.Wide wide) {
            placeWide(wide.value(), type.bits(), 8 * offset);
        } else if (value instanceof Constant.Members members) {
            placeMembers(members, offset);
        } else if (value instanceof Constant.Bytes string) {
            reserve(offset + string.bytes().length);
            System.arraycopy(string.bytes(), 0, bytes, (int) offset, string.bytes().length);
        } else if (!(value instanceof Constant.Zero || value instanceof Constant.Undefined)) {
            Constant.Address address = address(value);
            reserve(offset + type.storeSize());
            variable.references()
                    .add(new Variable.Reference(
                            (int) offset, (int) type.storeSize(), address.symbol(), address.addend()));
        }
    }

    private void placeMembers(Constant.Members aggregate, long offset) {
        Type type = aggregate.type();
        int packedBits =
                type.isVector() && type.scalar().bits() % 8 != 0 ? type.scalar().bits() : 0;
        for (int i = 0; i < aggregate.members().size(); i++) {
            Constant member = aggregate.members().get(i);
            long bitOffset = 8 * offset + (long) i * packedBits;
            if (packedBits == 0) {
                place(member, offset + type.offsetOf(i));
            } else if (member instanceof Constant.Bits bits) {
                placeBits(bits.value(), packedBits, bitOffset);
            } else if (member instanceof Constant.Wide wide) {
                placeWide(wide.value(), packedBits, bitOffset);
            } else if (!(member instanceof Constant.Undefined || member instanceof Constant.Zero)) {
                throw notLinkable();
            }
        }
    }

    private void placeWide(BigInteger value, int width, long bitOffset) {
        for (int done = 0; done < width; done += 64) {
            placeBits(value.shiftRight(done).longValue(), Math.min(64, width - done), bitOffset + done);
        }
    }

    private void placeBits(long value, int width, long bitOffset) {
        long rest = value & (-1L >>> -width);
        if (rest != 0) {
            reserve(Math.ceilDiv(bitOffset + width, 8));
        }
        long at = bitOffset;
        while (rest != 0) {
            int shift = (int) at & 7;
            bytes[(int) (at >>> 3)] |= (byte) (rest << shift);
            rest >>>= 8 - shift;
            at += 8 - shift;
        }
    }

    private void reserve(long end) {
        if (end < 0 || end > MAX_BYTES) {
            throw new Refusal(variable.location(), "the initial value of " + variable + " is larger than 1 GiB");
        }
        size = Math.max(size, (int) end);
        if (size > bytes.length) {
            if (size > room) {
                throw new Refusal(
                        variable.location(),
                        "the initial value of " + variable + " is too large for this heap",
                        HeapShare.ADVICE);
            }
            bytes = Arrays.copyOf(bytes, (int) Math.min(variable.type().size(), Math.min(MAX_BYTES, 2L * size + 56)));
        }
    }

    /** The symbol and addend that an expression comes to. */
    private Constant.Address address(Constant value) {
        Type type = value.type();
        if (type.isVector() || (type.bits() != 32 && type.bits() != 64)) {
            throw notLinkable();
        }
        if (value instanceof Constant.Address address && type.addressSpace() != AddressSpace.REGION) {
            return address;
        }
        if (!(value instanceof Constant.Expression expression)) {
            throw notLinkable();
        }
        Constant.Address base = address(expression.operands().getFirst());
        Op op = expression.op();
        if (expression.operands().getLast() instanceof Constant.Bits step
                && (op == Op.PTRADD || op == Op.ADD || op == Op.SUB)) {
            return new Constant.Address(type, base.symbol(), base.addend() + (op == Op.SUB ? -1 : 1) * step.signed());
        }
        boolean keepsBits = op == Op.PTRTOINT
                || op == Op.INTTOPTR
                || op == Op.TRUNC
                || (op == Op.ADDRSPACECAST
                        && AddressSpace.overlap(type.addressSpace(), AddressSpace.GLOBAL)
                        && base.type().addressSpace() != AddressSpace.LDS);
        if (!keepsBits || type.bits() > expression.operands().getFirst().type().bits()) {
            throw notLinkable();
        }
        return base;
    }

    private Refusal notLinkable() {
        return new Refusal(
                variable.location(),
                "the initial value of " + variable + " is not known when the code object is loaded",
                "an initializer can hold numbers, and addresses in global memory plus an offset");
    }
}
