package wavesmith.compiler.legalize.intrinsics;

import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.legalize.operations.Integers;
import wavesmith.compiler.legalize.operations.Memory;
import wavesmith.compiler.legalize.operations.Pointers;
import wavesmith.compiler.legalize.operations.ScalarOperations;
import wavesmith.compiler.legalize.operations.SizedBuilder;

/** Lowers memcpy, memmove and memset: short ones to a run of accesses, others to loops. */
final class BlockTransfers {
    /** The bytes of one access; the hardware has none wider. */
    private static final int CHUNK = 16;

    /** How much is loaded before any of it is stored, which trades registers for round trips. */
    private static final int BATCH = 128;

    /** The longest transfer of a known length that has no loop. */
    private static final int UNROLLED = 256;

    private static final int UNROLLED_FILL = 1024;

    private final SizedBuilder code;
    private final Integers integers;
    private final Pointers pointers;
    private final Memory memory;
    private final Memory.Place destination;
    private final Memory.@Nullable Place source;
    private final Node pattern;
    private final Node length;

    BlockTransfers(SizedBuilder code, ScalarOperations scalars, Memory memory, IntrinsicCall call) {
        this.code = code;
        this.integers = scalars.integers;
        this.pointers = scalars.pointers;
        this.memory = memory;
        boolean fills = call.name().startsWith("memset");
        call.expect(fills ? ":pcn#" : ":ppn#");
        this.destination = place(call, 0);
        this.source = fills ? null : place(call, 1);
        this.pattern = fills ? code.times(code.zeroExtend(call.argument(1), 8), code.i32(0x01010101)) : code.none();
        boolean isShort = destination.address().type().dwords() != 2
                || (source != null && source.address().type().dwords() != 2);
        this.length = integers.resize(
                call.argument(2), call.type(2).bits(), isShort || call.type(2).bits() < 32 ? 32 : 64, false);
    }

    private Memory.Place place(IntrinsicCall call, int index) {
        Node pointer = call.node().arg(index);
        Access access = Access.plain(pointer.type().addressSpace(), 0, call.alignment(index));
        return memory.placeOf(pointer, call.immediate(3) != 0 ? access.with(Access.VOLATILE) : access, index == 0);
    }

    void lower(boolean mayOverlap) {
        Node zero = integers.constantLike(length, 0);
        boolean isKnown = length.isConstant() && length.immediate() >= 0;
        if (isKnown && length.immediate() <= (source == null ? UNROLLED_FILL : UNROLLED)) {
            int bytes = (int) length.immediate();
            int batch = mayOverlap ? UNROLLED : BATCH;
            for (int done = 0; done < bytes; done += batch) {
                transfer(integers.constantLike(length, done), BATCH, Math.min(batch, bytes - done));
            }
        } else if (mayOverlap
                && source != null
                && AddressSpace.overlap(
                        source.access().space(), destination.access().space())) {
            code.choose(movesUp(source), () -> inSteps(zero, true), () -> inSteps(zero, false));
        } else {
            inSteps(zero, false);
        }
    }

    private Node movesUp(Memory.Place from) {
        if (from.access().space() == destination.access().space()) {
            return integers.compare(Predicate.ULT, from.address(), destination.address());
        }
        return integers.compare(Predicate.ULT, flat(from), flat(destination));
    }

    private Node flat(Memory.Place place) {
        if (place.access().space() == AddressSpace.BUFFER_FAT_POINTER) {
            throw code.refusal("llvm.memmove cannot tell whether a buffer overlaps memory in another address space");
        }
        return pointers.cast(place.address(), place.access().space(), AddressSpace.FLAT, false);
    }

    /** Moves whole steps in one loop, and the rest before or after it. */
    private Node inSteps(Node zero, boolean isDownward) {
        int step = length.isConstant() ? BATCH : CHUNK;
        Node middle = integers.bitwise(Op.AND, length, integers.constantLike(length, -step));
        if (!isDownward) {
            loop(zero, middle, step, false);
        }
        if (length.isConstant()) {
            transfer(middle, step, (int) (length.immediate() & (step - 1)));
        } else {
            loop(middle, length, 1, isDownward);
        }
        if (isDownward) {
            loop(zero, middle, step, true);
        }
        return code.none();
    }

    private void loop(Node start, Node end, int step, boolean isDownward) {
        Node hasWork = end.isConstant() ? code.bool(true) : integers.compare(Predicate.NE, start, end);
        Supplier<Node> body = () -> {
            SizedBuilder.Repetition loop = code.repeat();
            Node offset = loop.carry(isDownward ? end : start);
            Node next = integers.add(offset, integers.constantLike(offset, isDownward ? -step : step));
            transfer(isDownward ? next : offset, step, step);
            offset.addArg(next);
            loop.again(integers.compare(Predicate.NE, next, isDownward ? start : end));
            return code.none();
        };
        code.choose(hasWork, body, code::none);
    }

    /** Loads some bytes and then stores them, at an offset that is a multiple of {@code unit}. */
    private void transfer(Node offset, int unit, int bytes) {
        Node[] data = new Node[Math.ceilDiv(bytes, CHUNK)];
        Memory.Place from = source == null ? null : advance(source, offset, unit);
        for (int i = 0; i < data.length; i++) {
            int size = Math.min(CHUNK, bytes - i * CHUNK);
            data[i] = from == null ? filled(size) : memory.loadBytes(memory.part(from, (long) i * CHUNK, size));
        }
        Memory.Place to = advance(destination, offset, unit);
        for (int i = 0; i < data.length; i++) {
            memory.storeBytes(memory.part(to, (long) i * CHUNK, Math.min(CHUNK, bytes - i * CHUNK)), data[i]);
        }
    }

    private Node filled(int bytes) {
        Node[] words = new Node[Math.ceilDiv(bytes, 4)];
        Arrays.fill(words, pattern);
        return code.tuple(words);
    }

    private Memory.Place advance(Memory.Place place, Node offset, int unit) {
        if (offset.isConstant()) {
            return memory.part(place, offset.immediate(), 0);
        }
        Node address =
                pointers.add(place.address(), offset, offset.type().bits(), Flags.IN_BOUNDS | Flags.NO_UNSIGNED_WRAP);
        return new Memory.Place(address, place.access().part(unit, 0));
    }
}
