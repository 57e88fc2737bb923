package wavesmith.compiler.machine.regalloc;

import java.util.Arrays;
import java.util.function.IntPredicate;
import wavesmith.isa.Operand;

/** Orders moves that are meant to happen at once, so that none overwrites what another has yet to read. */
final class ParallelMove {
    private final RegisterFile file;
    private final SpillSlots slots;
    private final MoveList output;
    private final MoveList pending = new MoveList();

    // By location, with the slots after the registers.
    private int[] readers = {};
    /** One more than the index of the move that has yet to write the location, or 0. */
    private int[] writers = {};

    private final boolean[] isInvolved;
    private IntPredicate isSpare = register -> false;

    ParallelMove(RegisterFile file, SpillSlots slots, MoveList output) {
        this.file = file;
        this.slots = slots;
        this.output = output;
        this.isInvolved = new boolean[file.size];
    }

    void add(int to, int from) {
        pending.add(to, from);
    }

    /** The moves that were added and not yet ordered. */
    MoveList pending() {
        return pending;
    }

    /** Appends the moves to the output. A register that they do not name may be overwritten if it is {@code spare}. */
    void flush(IntPredicate spare) {
        if (pending.count() == 0) {
            return;
        }
        isSpare = spare;
        index();
        for (int move = 0; move < pending.count(); move++) {
            emitChain(move);
        }
        for (int move = 0; move < pending.count(); move++) {
            if (writers[key(pending.to(move))] != 0) {
                breakCycle(move);
            }
        }
        Arrays.fill(isInvolved, false);
        pending.clear();
    }

    private int key(int location) {
        return MoveList.isRegister(location) ? location : file.size + MoveList.number(location);
    }

    private void index() {
        if (readers.length < file.size + slots.count()) {
            readers = new int[file.size + 2 * slots.count()];
            writers = new int[readers.length];
        }
        for (int move = 0; move < pending.count(); move++) {
            int to = pending.to(move);
            int from = pending.from(move);
            writers[key(to)] = move + 1;
            if (!MoveList.isSource(from)) {
                readers[key(from)]++;
            }
            if (MoveList.isRegister(to)) {
                isInvolved[to] = true;
            }
            if (MoveList.isRegister(from)) {
                isInvolved[from] = true;
            }
        }
    }

    /** Emits a move if nothing still reads its destination, and then the moves that this sets free. */
    private void emitChain(int first) {
        for (int move = first; move >= 0; ) {
            int to = pending.to(move);
            int from = pending.from(move);
            if (writers[key(to)] == 0 || readers[key(to)] != 0) {
                return;
            }
            emit(to, from);
            writers[key(to)] = 0;
            if (MoveList.isSource(from)) {
                return;
            }
            readers[key(from)]--;
            move = writers[key(from)] - 1;
        }
    }

    private void breakCycle(int first) {
        boolean isInRegisters = true;
        int last = first;
        while (pending.from(last) != pending.to(first)) {
            isInRegisters &= MoveList.isRegister(pending.from(last));
            last = writers[key(pending.from(last))] - 1;
        }
        boolean exchanges = isInRegisters && MoveList.isRegister(pending.to(first)) && file.kind == Operand.VGPR;
        int temporary = exchanges ? RegisterFile.NONE : parkingPlace();
        if (!exchanges) {
            emit(temporary, pending.to(first));
        }
        for (int move = first; move != last; move = writers[key(pending.from(move))] - 1) {
            if (exchanges) {
                output.add(pending.to(move), MoveList.exchangeWith(pending.from(move)));
            } else {
                emit(pending.to(move), pending.from(move));
            }
            retire(move);
        }
        if (!exchanges) {
            emit(pending.to(last), temporary);
            if (MoveList.isRegister(temporary)) {
                isInvolved[temporary] = false;
            }
        }
        retire(last);
    }

    private void retire(int move) {
        writers[key(pending.to(move))] = 0;
        readers[key(pending.from(move))] = 0;
    }

    private int parkingPlace() {
        int register = spareRegister();
        if (register == RegisterFile.NONE) {
            return slots.parkingSlot();
        }
        isInvolved[register] = true;
        return register;
    }

    private int spareRegister() {
        for (int register = 0; register < file.limit(); register++) {
            if (file.isOrdinary(register) && !isInvolved[register] && isSpare.test(register)) {
                return register;
            }
        }
        return RegisterFile.NONE;
    }

    /** Only a register can be stored, so other moves into slots pass through one, which is borrowed if need be. */
    private void emit(int to, int from) {
        if (MoveList.isRegister(to) || MoveList.isRegister(from)) {
            output.add(to, from);
            return;
        }
        int spare = spareRegister();
        int register = Math.max(spare, 0);
        if (spare == RegisterFile.NONE) {
            output.add(slots.borrowingSlot(), register);
        }
        output.add(register, from);
        output.add(to, register);
        if (spare == RegisterFile.NONE) {
            output.add(register, slots.borrowingSlot());
        }
    }
}
