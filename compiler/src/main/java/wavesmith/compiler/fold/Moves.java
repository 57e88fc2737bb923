package wavesmith.compiler.fold;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Loop;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.isa.Opcodes;

/**
 * Puts values into the bank that an operand needs. A move is shared by nearby users and hoisted out of a loop, both
 * within limits, since the register that it fills stays taken in between.
 */
final class Moves {
    private static final int VECTOR_REACH = 64;
    private static final int SCALAR_REACH = 400;
    private static final int HOISTS_PER_LOOP = 8;

    private final BankedBuilder builder;
    private final int[] hoists;

    // Two entries for each node: its last move to vector registers, and to scalar ones.
    private @Nullable Node[] moves;
    private int[] lastUses;

    private @Nullable Node user;
    private int time;

    Moves(BankedBuilder builder) {
        this.builder = builder;
        this.moves = new Node[2 * builder.function().nodeCount()];
        this.lastUses = new int[moves.length];
        this.hoists = new int[2 * builder.function().blockCount()];
    }

    /** Moves from now on serve this node. */
    void serve(Node node) {
        user = node;
        time++;
    }

    boolean isInVectorRegisters(Node value) {
        return existing(value, Bank.VECTOR) != null;
    }

    Node toVector(Node value) {
        return value.bank() == Bank.VECTOR || value.is(Op.UNDEF) ? value : move(value, Bank.VECTOR);
    }

    /** Of a vector value this reads the first active lane. */
    Node toScalar(Node value) {
        return value.bank() == Bank.SCALAR || value.is(Op.UNDEF) ? value : move(value, Bank.SCALAR);
    }

    private Node move(Node value, Bank bank) {
        Node move = existing(value, bank);
        int entry = entry(value, bank);
        if (move == null) {
            position(value, bank);
            move = bank == Bank.VECTOR ? spread(value) : gather(value);
            moves[entry] = move;
        }
        lastUses[entry] = time;
        return move;
    }

    private int entry(Node value, Bank bank) {
        int entry = 2 * value.id() + (bank == Bank.VECTOR ? 0 : 1);
        if (entry >= moves.length) {
            moves = Arrays.copyOf(moves, 2 * entry);
            lastUses = Arrays.copyOf(lastUses, 2 * entry);
        }
        return entry;
    }

    private @Nullable Node existing(Node value, Bank bank) {
        int entry = entry(value, bank);
        Node move = moves[entry];
        if (move == null || user == null || !move.isPlaced()) {
            return null;
        }
        Block block = user.block();
        if (value.bank() == Bank.VECTOR) {
            return move.block() == block ? move : null;
        }
        boolean isNear = time - lastUses[entry] <= (bank == Bank.VECTOR ? VECTOR_REACH : SCALAR_REACH);
        Loop loop = block.loop();
        boolean isHoisted = loop != null && move.block() == loop.preheader();
        return move.block().dominates(block) && (isNear || isHoisted) ? move : null;
    }

    private void position(Node value, Bank bank) {
        Node position = Objects.requireNonNull(user);
        Loop loop = position.block().loop();
        if (loop != null && isInvariant(value, loop)) {
            int counter = 2 * loop.header().id() + (bank == Bank.VECTOR ? 0 : 1);
            if (hoists[counter] + value.type().dwords() <= HOISTS_PER_LOOP) {
                hoists[counter] += value.type().dwords();
                position = loop.preheader().terminator();
            }
        }
        builder.before(position.startOfGroup());
    }

    private static boolean isInvariant(Node value, Loop loop) {
        return value.isConstant() || (value.isPlaced() && value.bank() == Bank.SCALAR && !loop.contains(value.block()));
    }

    /** A scalar tuple is put together in the vector registers directly. */
    private Node spread(Node value) {
        if (!value.is(Op.TUPLE) || movesAsPair(value)) {
            return builder.copy(Bank.VECTOR, value);
        }
        Node tuple = builder.add(Op.TUPLE, value.type(), 0, value.args());
        tuple.setBank(Bank.VECTOR);
        return tuple;
    }

    /** Whether both halves can be made side by side, for one instruction to move them. */
    private boolean movesAsPair(Node tuple) {
        for (int i = 0; i < tuple.argCount(); i++) {
            Node half = tuple.arg(i);
            if (!half.isPlaced() || half.is(Op.EXTRACT) || half.uses() > 1) {
                return false;
            }
        }
        return tuple.type().dwords() == 2 && builder.has(Opcodes.V_MOV_B64);
    }

    private Node gather(Node value) {
        if (value.bank() != Bank.VECTOR) {
            return builder.copy(Bank.SCALAR, value);
        }
        Node[] dwords = new Node[value.type().dwords()];
        for (int i = 0; i < dwords.length; i++) {
            Node dword = builder.extract(value, i, 1);
            dwords[i] = dword.bank() == Bank.VECTOR ? builder.machine(Opcodes.V_READFIRSTLANE_B32, dword) : dword;
        }
        return builder.tuple(dwords);
    }
}
