package wavesmith.compiler.read.build;

import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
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
        } else if (value instanceof Constant.Expression cast && cast.op() == Op.BITCAST) {
            place(cast.operands().getFirst(), offset);
        } else if (!(value instanceof Constant.Zero || value instanceof Constant.Undefined)) {
            placeExpression(LinkTimeValue.of(value), type, offset);
        }
    }

    private void placeExpression(@Nullable LinkTimeValue value, Type type, long offset) {
        if (value != null && value.isNumber()) {
            placeBits(value.addend(), type.bits(), 8 * offset);
            return;
        }
        if (value == null || value.symbol() == null || (type.bits() != 32 && type.bits() != 64)) {
            throw notLinkable();
        }
        reserve(offset + type.storeSize());
        long addend = value.addend() << -type.bits() >> -type.bits();
        variable.references()
                .add(new Variable.Reference((int) offset, type.bits() / 8, value.symbol(), addend, value.base()));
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

    private Refusal notLinkable() {
        return new Refusal(
                variable.location(),
                "the initial value of " + variable + " is not known when the code object is loaded",
                "an initializer can hold numbers, addresses in global memory plus an offset, and differences of two such addresses");
    }
}
