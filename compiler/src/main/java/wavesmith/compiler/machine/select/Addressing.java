package wavesmith.compiler.machine.select;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.abi.Convention;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.machine.operands.BankedBuilder;
import wavesmith.isa.Feature;
import wavesmith.isa.Format;
import wavesmith.isa.Target;

/** Spreads an address over the base, offset register and immediate offset of a memory instruction. */
final class Addressing {
    private final BankedBuilder builder;
    private final Target target;
    private final Node none;
    private final PointerResources resources;

    Addressing(BankedBuilder builder) {
        this.builder = builder;
        this.target = builder.target();
        this.none = builder.none();
        this.resources = new PointerResources(builder);
    }

    Address of(Node access) {
        Node address = access.arg(0);
        return switch (access.access().space()) {
            case AddressSpace.GLOBAL, AddressSpace.CONSTANT ->
                access.bank() == Bank.SCALAR
                        ? scalarMemory(address, Math.min(access.access().bytes(), 4), scaleOf(access))
                        : switch (target.globalFormat()) {
                            case FLAT -> new Address(Format.FLAT, address, none, none, 0);
                            case MUBUF -> throughResource(access);
                            default -> global(address, scaleOf(access));
                        };
            case AddressSpace.LDS -> lds(address, target.maxOffset(Format.DS), 1);
            case AddressSpace.PRIVATE -> scratch(address);
            case AddressSpace.FLAT -> {
                if (!target.hasFlatAddresses()) {
                    throw new Refusal(
                            access.location(),
                            "an access through a generic pointer needs flat instructions, which " + target
                                    + " does not have",
                            "give the pointer its address space, or compile for gfx700 or later");
                }
                yield flat(address, scaleOf(access));
            }
            default ->
                throw new Refusal(
                        access.location(),
                        "memory in address space " + access.access().space() + " is not supported");
        };
    }

    /** The constant that an address adds to its first argument; 0 if it is no such sum. */
    private long addend(Node address) {
        if (address.argCount() != 2 || !address.arg(1).isConstant()) {
            return 0;
        }
        boolean adds = address.is(Op.ADD64)
                || address.is(Op.ADD32)
                || (address.is(Op.OR32) && builder.known().hasDisjointArguments(address));
        return adds ? address.arg(1).signedValue() : 0;
    }

    /** Returns the size by which the instruction can multiply its offset, or 0. */
    private int scaleOf(Node access) {
        boolean isPlain = access.is(Op.LOAD) || access.is(Op.STORE) || (access.is(Op.ATOMIC) && access.argCount() == 2);
        return isPlain && target.has(Feature.SCALED_OFFSETS) ? access.access().bytes() : 0;
    }

    private Address global(Node address, int scale) {
        long addend = addend(address);
        if (addend != 0 && target.offsetFits(Format.GLOBAL, addend)) {
            return withBase(Format.GLOBAL, address.arg(0), (int) addend, scale);
        }
        if (addend > 0 && addend <= Integer.MAX_VALUE && address.arg(0).bank() == Bank.SCALAR) {
            int near = (int) addend & target.maxOffset(Format.GLOBAL);
            return new Address(Format.GLOBAL, builder.i32(addend - near), address.arg(0), none, near);
        }
        return withBase(Format.GLOBAL, address, 0, scale);
    }

    /** Takes a scalar base and an offset in a VGPR out of an address where it can. */
    Address withBase(Format format, Node base, int offset, int scale) {
        boolean isSigned = target.has(Feature.SIGNED_VECTOR_OFFSETS);
        int firstIndex = base.bank() == Bank.VECTOR ? 0 : base.bank() == Bank.SCALAR && base.uses() == 1 ? 1 : 2;
        for (int i = firstIndex; base.is(Op.ADD64) && i < 2; i++) {
            Node elements = elementsOf(base, i, scale, isSigned);
            if (elements != null) {
                return new Address(format, elements, base.arg(1 - i), none, offset, true);
            } else if (isIndex(base, i, isSigned)) {
                return new Address(format, builder.low(base.arg(i)), base.arg(1 - i), none, offset);
            }
        }
        return base.bank() == Bank.VECTOR
                ? new Address(format, base, none, none, offset)
                : new Address(format, builder.i32(0), base, none, offset);
    }

    /** Returns the dword that, times the scale, is this argument of a sum with a scalar base; else null. */
    private @Nullable Node elementsOf(Node sum, int argument, int scale, boolean isSigned) {
        if (Integer.bitCount(scale) != 1 || sum.arg(1 - argument).bank() != Bank.SCALAR) {
            return null;
        }
        Node bytes = sum.arg(argument);
        int shift = Integer.numberOfTrailingZeros(scale);
        if (bytes.is(Op.SHL64) && bytes.arg(1).isConstant(shift) && fitsDword(bytes.arg(0), isSigned)) {
            return builder.low(bytes.arg(0));
        }
        boolean isShortShift = bytes.is(Op.TUPLE)
                && bytes.arg(0).is(Op.SHL32)
                && bytes.arg(0).arg(1).isConstant(shift)
                && bytes.arg(1).isConstant(0);
        return isShortShift
                        && shift > 0
                        && builder.known().fitsUnsigned(bytes.arg(0).arg(0), Integer.SIZE - shift)
                ? bytes.arg(0).arg(0)
                : null;
    }

    private boolean fitsDword(Node pair, boolean isSigned) {
        return isSigned ? builder.known().fitsSigned(pair, 32) : builder.known().fitsUnsigned(pair, 32);
    }

    /** A uniform part of the address becomes the base of a buffer without bounds. */
    private Address throughResource(Node access) {
        Node address = access.arg(0);
        long addend = addend(address);
        long folded = addend > 0 && addend <= Integer.MAX_VALUE ? addend : 0;
        Node rest = folded == 0 ? address : address.arg(0);
        int near = (int) folded & target.maxOffset(Format.MUBUF);
        Node base = rest.bank() == Bank.VECTOR ? builder.i64(0) : rest;
        Node vector = rest.bank() == Bank.VECTOR ? rest : none;
        for (int i = 0; rest.is(Op.ADD64) && i < 2; i++) {
            if (rest.arg(i).bank() == Bank.VECTOR && rest.arg(1 - i).bank() == Bank.SCALAR) {
                base = rest.arg(1 - i);
                vector = builder.known().fitsUnsigned(rest.arg(i), 31) ? builder.low(rest.arg(i)) : rest.arg(i);
            }
        }
        return new Address(Format.MUBUF, vector, resources.at(base, access), builder.i32(folded - near), near);
    }

    /** Whether a sum is of a scalar base and this argument, which fits a dword. */
    private boolean isIndex(Node sum, int argument, boolean isSigned) {
        return sum.arg(1 - argument).bank() == Bank.SCALAR && fitsDword(sum.arg(argument), isSigned);
    }

    /** The hardware drops the low bits of each part, so each must be a multiple of the access's unit by itself. */
    private Address scalarMemory(Node address, int unit, int scale) {
        long addend = addend(address);
        boolean folds = addend > 0 && addend % unit == 0 && target.offsetFits(Format.SMEM, addend);
        if (!folds
                && addend > 0
                && addend == (int) addend
                && addend % unit == 0
                && target.has(Feature.SHORT_SCALAR_LOADS)) {
            return new Address(Format.SMEM, none, address.arg(0), builder.i32(addend), 0);
        }
        Node base = folds ? address.arg(0) : address;
        int offset = folds ? (int) addend : 0;
        boolean takesRegister = offset == 0 || !target.has(Feature.ONE_SCALAR_OFFSET);
        for (int i = 0; takesRegister && base.is(Op.ADD64) && i < 2; i++) {
            Node elements = elementsOf(base, i, scale, false);
            if (elements != null) {
                return new Address(Format.SMEM, none, base.arg(1 - i), elements, offset, true);
            }
            if (isIndex(base, i, false) && (builder.known().possible(base.arg(i)) & (unit - 1)) == 0) {
                return new Address(Format.SMEM, none, base.arg(1 - i), builder.low(base.arg(i)), offset);
            }
        }
        return new Address(Format.SMEM, none, base, none, offset);
    }

    /** The offset is at most {@code limit}, and a multiple of {@code step}. */
    Address lds(Node address, int limit, int step) {
        long addend = address.isConstant() ? address.immediate() : addend(address);
        if (addend <= 0
                || addend > limit
                || addend % step != 0
                || (target.has(Feature.LDS_BASE_CHECK) && !address.isConstant() && !keepsBaseUnsigned(address))) {
            return new Address(Format.DS, address, none, none, 0);
        }
        return new Address(Format.DS, address.isConstant() ? builder.i32(0) : address.arg(0), none, none, (int) addend);
    }

    /** The register part of a scratch address is unsigned, so an offset may only come off a sum that does not wrap. */
    private Address scratch(Node address) {
        Format format = target.stackFormat();
        Node base = address;
        long offset = 0;
        for (long addend = addend(base);
                addend > 0 && target.offsetFits(format, offset + addend) && keepsBaseUnsigned(base);
                addend = addend(base)) {
            offset += addend;
            base = base.arg(0);
        }
        if (base.isConstant() && base.signedValue() >= 0) {
            long whole = base.immediate() + offset;
            int near = (int) whole & target.maxOffset(format);
            if (format == Format.MUBUF) {
                return stackBuffer(none, (whole - near) << Convention.stackShift(target), near);
            }
            boolean isAlone = whole == near && target.has(Feature.SCRATCH_OFFSET_ONLY);
            return new Address(Format.SCRATCH, none, isAlone ? none : builder.i32(whole - near), none, near);
        }
        if (format == Format.MUBUF) {
            return stackBuffer(base, 0, (int) offset);
        }
        return base.bank() == Bank.VECTOR
                ? new Address(Format.SCRATCH, base, none, none, (int) offset)
                : new Address(Format.SCRATCH, none, base, none, (int) offset);
    }

    /** The scalar offset counts the bytes of a whole wave, and the other two those of a lane. */
    private Address stackBuffer(Node vector, long waveBytes, int offset) {
        return new Address(
                Format.MUBUF,
                vector,
                builder.function().register(Convention.STACK_RESOURCE),
                builder.i32(waveBytes),
                offset);
    }

    private boolean keepsBaseUnsigned(Node sum) {
        return sum.is(Op.OR32)
                || sum.has(Flags.NO_UNSIGNED_WRAP)
                || sum.arg(0).is(Op.REGISTER)
                || builder.known().isNonNegative(sum.arg(0));
    }

    /** The hardware picks the kind of memory from the register alone, so that must point into the same object. */
    private Address flat(Node address, int scale) {
        long addend = addend(address);
        if (target.has(Feature.FLAT_SCALAR_BASE)) {
            boolean isNear = addend != 0 && address.has(Flags.IN_BOUNDS) && target.offsetFits(Format.FLAT, addend);
            return withBase(Format.FLAT, isNear ? address.arg(0) : address, isNear ? (int) addend : 0, scale);
        }
        boolean folds = addend != 0
                && address.has(Flags.IN_BOUNDS)
                && target.offsetFits(Format.FLAT, addend)
                && !target.has(Feature.FLAT_OFFSET_BUG);
        return new Address(Format.FLAT, folds ? address.arg(0) : address, none, none, folds ? (int) addend : 0);
    }
}
