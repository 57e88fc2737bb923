package wavesmith.compiler.opt.memory;

import java.util.Arrays;
import java.util.List;
import wavesmith.compiler.abi.KernelArguments;
import wavesmith.compiler.analysis.AccessWidths;
import wavesmith.compiler.analysis.Addresses;
import wavesmith.compiler.analysis.KnownBits;
import wavesmith.compiler.analysis.LikelyDivergence;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Input;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;

/** Makes one wide load or store of neighbouring ones, and whole dwords of short loads that can then be scalar. */
public final class AccessMerging extends AccessGroups {
    private static final int WIDEST_VECTOR_ACCESS = 16;
    private static final int WIDEST_SCALAR_LOAD = 64;
    /** The hidden arguments that describe the grid, which every version of the ABI has. */
    private static final int HIDDEN_GRID_BYTES = 56;

    private static final int MAX_ALIGNMENT = 64;

    private final KnownBits known;
    private final LikelyDivergence divergence;

    private AccessMerging(Function function, KnownBits known, LikelyDivergence divergence) {
        super(function);
        this.known = known;
        this.divergence = divergence;
    }

    public static void run(Function function, KnownBits known, LikelyDivergence divergence) {
        new AccessMerging(function, known, divergence).mergeAll();
    }

    @Override
    boolean isCandidate(Node node) {
        return (node.is(Op.LOAD) || node.is(Op.STORE)) && node.access().isSimple() && !node.has(Flags.PINNED);
    }

    @Override
    Node baseOf(Node access) {
        Node address = access.arg(0);
        return address.isConstant() ? builder.function().constant(address.type(), 0) : Addresses.baseOf(address);
    }

    @Override
    long offsetOf(Node access) {
        Node address = access.arg(0);
        return address.isConstant() ? address.signedValue() : Addresses.offsetOf(address);
    }

    @Override
    boolean areAlike(Node a, Node b) {
        return a.op() == b.op();
    }

    @Override
    void merge(List<Member> members) {
        Node first = members.getFirst().node();
        Member anchor = bestAligned(members);
        boolean isScalar =
                first.is(Op.LOAD) && first.access().is(Access.UNCLOBBERED) && !divergence.holds(baseOf(first));
        Alignment alignment =
                new Alignment(anchor.offset(), anchor.node().access().alignment(), baseAlignment(first));
        int next = 0;
        while (next < members.size()) {
            List<Member> rest = members.subList(next, members.size());
            int merged = isScalar ? mergeScalar(rest, alignment) : 0;
            next += merged > 0 ? merged : mergeVector(rest, alignment);
        }
    }

    /** What is known of the alignment of a group's base, and of the address at one offset from it. */
    private record Alignment(long anchor, int ofAnchor, int ofBase) {
        int at(long offset) {
            return (int) Math.max(Long.lowestOneBit((offset - anchor) | ofAnchor), Long.lowestOneBit(offset | ofBase));
        }
    }

    private static Member bestAligned(List<Member> members) {
        Member best = members.getFirst();
        for (Member member : members) {
            best = member.node().access().alignment() > best.node().access().alignment() ? member : best;
        }
        return best;
    }

    private int baseAlignment(Node access) {
        return (int) Long.lowestOneBit(known.possible(baseOf(access)) | MAX_ALIGNMENT);
    }

    /** Makes one scalar load of as many of the first members as is worth it, and gives their number. */
    private int mergeScalar(List<Member> members, Alignment alignment) {
        Member first = members.getFirst();
        boolean mayReadMore = first.node().access().is(Access.INVARIANT);
        long start = first.offset();
        while (mayReadMore && alignment.at(start) < 4 && first.offset() - start < 3) {
            start--;
        }
        long groupEnd = members.getLast().end();
        for (int bytes = WIDEST_SCALAR_LOAD; bytes >= 4 && alignment.at(start) >= 4; bytes /= 2) {
            long end = start + bytes;
            boolean mayOverrun =
                    mayReadMore && (end <= groupEnd + 3 || (bytes <= WIDEST_VECTOR_ACCESS && isSafeUpTo(first, end)));
            if (end > groupEnd && !mayOverrun) {
                continue;
            }
            int count = 0;
            long usedBytes = 0;
            while (count < members.size() && members.get(count).end() <= end && fitsDwords(members.get(count), start)) {
                Member member = members.get(count++);
                usedBytes |= -1L >>> -member.bytes() << (member.offset() - start);
            }
            if (count > 0 && (mayReadMore ? fillsEnough(usedBytes, bytes) : Long.bitCount(usedBytes) == bytes)) {
                replace(members.subList(0, count), start, bytes, alignment.at(start));
                return count;
            }
        }
        return 0;
    }

    /** Whether the load is of a kernel's hidden arguments, which go on to this offset. */
    private boolean isSafeUpTo(Member member, long end) {
        if (baseOf(member.node()).detail() != Input.KERNARG_POINTER
                || builder.function().attributes().has("amdgpu-implicitarg-num-bytes")) {
            return false;
        }
        int hidden = new KernelArguments(builder.function()).hiddenOffset();
        return member.offset() >= hidden && end <= hidden + HIDDEN_GRID_BYTES;
    }

    /** Whether at least half of the dwords are used, some of them in the upper half. */
    private static boolean fillsEnough(long usedBytes, int bytes) {
        long usedDwords = (usedBytes | usedBytes >>> 1 | usedBytes >>> 2 | usedBytes >>> 3) & 0x1111_1111_1111_1111L;
        return Long.bitCount(usedDwords) * 8 >= bytes && (bytes == 4 || usedDwords >>> (bytes / 2) != 0);
    }

    /** Whether the access is whole dwords of a wider one, or lies inside one dword of it. */
    private static boolean fitsDwords(Member member, long start) {
        return ((member.offset() - start) & 3) + Math.min(4, member.bytes()) <= 4;
    }

    /** Makes one access of the longest run of first members that one instruction can do, and gives its length. */
    private int mergeVector(List<Member> members, Alignment alignment) {
        long start = members.getFirst().offset();
        int space = members.getFirst().node().access().space();
        long end = start;
        int best = 1;
        int bestBytes = members.getFirst().bytes();
        for (int i = 0;
                i < members.size() && members.get(i).offset() <= end && fitsDwords(members.get(i), start);
                i++) {
            end = Math.max(end, members.get(i).end());
            if (isOneInstruction(space, end - start, alignment.at(start))) {
                best = i + 1;
                bestBytes = (int) (end - start);
            }
        }
        replace(members.subList(0, best), start, bestBytes, alignment.at(start));
        return best;
    }

    private boolean isOneInstruction(int space, long bytes, int alignment) {
        if (bytes > AccessWidths.widest(builder.target(), space, alignment) || (bytes != 2 && bytes % 4 != 0)) {
            return false;
        }
        return switch (space) {
            case AddressSpace.GLOBAL, AddressSpace.CONSTANT -> true;
            case AddressSpace.LDS -> alignment >= bytes;
            default -> alignment >= Math.min(bytes, 4);
        };
    }

    private void replace(List<Member> members, long start, int bytes, int alignment) {
        Member first = members.getFirst();
        Node place = placeOf(members);
        Access old = place.access();
        Access access = old.resized(bytes, alignment);
        if (members.size() == 1 && bytes == first.bytes()) {
            if (alignment > old.alignment()) {
                place.setDetail(access);
            }
            return;
        }
        builder.before(place);
        Node address = addressAt(first.node(), start);
        Node wide = place.is(Op.LOAD)
                ? builder.add(Op.LOAD, Type.dwords((bytes + 3) / 4), 0, address)
                : builder.add(Op.STORE, Type.VOID, 0, address, joinValues(members, start));
        wide.setDetail(access);
        wide.setModifiers(place.modifiers());
        divergence.visit(wide);
        for (Member member : members) {
            if (place.is(Op.LOAD)) {
                builder.before(member.node());
                member.node().replaceWith(partOf(wide, member, (int) (member.offset() - start)));
            } else {
                member.node().remove();
            }
        }
    }

    /** An address that is available wherever the base of this access is. */
    private Node addressAt(Node access, long offset) {
        Node base = baseOf(access);
        if (offset == 0) {
            return base;
        }
        Node old = access.arg(0);
        Node address = builder.op(
                base.type().dwords() == 1 ? Op.ADD32 : Op.ADD64,
                base,
                builder.function().constant(base.type(), offset));
        address.addFlags(offset == offsetOf(access) ? old.flags() & Flags.PROMISES : 0);
        divergence.visit(address);
        return address;
    }

    private Node partOf(Node wide, Member member, int offset) {
        Node part = builder.extract(wide, offset / 4, member.node().type().dwords());
        divergence.visit(part);
        if (member.bytes() < 4) {
            Op field = member.node().has(Flags.SIGN_EXTENDS) ? Op.SBFE32 : Op.UBFE32;
            part = builder.op(field, part, builder.i32(8L * (offset % 4)), builder.i32(8L * member.bytes()));
            divergence.visit(part);
        }
        return part;
    }

    private Node joinValues(List<Member> members, long start) {
        Node[] parts = new Node[members.size()];
        int count = 0;
        for (Member member : members) {
            Node value = member.node().arg(1);
            long shift = 8 * ((member.offset() - start) & 3);
            if (shift == 0) {
                parts[count++] = value;
            } else if (shift == 16) {
                parts[count - 1] = builder.op(Op.PACK16, parts[count - 1], value);
            } else {
                Node below = builder.op(Op.AND32, parts[count - 1], builder.i32((1L << shift) - 1));
                parts[count - 1] = builder.op(Op.OR32, below, builder.op(Op.SHL32, value, builder.i32(shift)));
            }
        }
        return builder.tuple(Arrays.copyOf(parts, count));
    }
}
