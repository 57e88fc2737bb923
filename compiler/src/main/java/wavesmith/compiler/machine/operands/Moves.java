package wavesmith.compiler.machine.operands;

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

    /** The last move of a value to one bank, and a link to that for the other bank. */
    private static final class Move {
        final Bank bank;
        final @Nullable Move other;
        Node result;
        int lastUse;

        Move(Bank bank, @Nullable Move other, Node result) {
            this.bank = bank;
            this.other = other;
            this.result = result;
        }
    }

    private final BankedBuilder builder;
    private final int[] hoists;

    /** By node id, the moves of a value. */
    private @Nullable Move[] moves;

    private @Nullable Node user;
    private int time;

    Moves(BankedBuilder builder) {
        this.builder = builder;
        this.moves = new Move[builder.function().nodeCount()];
        this.hoists = new int[2 * builder.function().blockCount()];
    }

    /** Moves from now on serve this node. */
    void serve(Node node) {
        user = node;
        time++;
    }

    boolean isInVectorRegisters(Node value) {
        Move move = last(value, Bank.VECTOR);
        return move != null && serves(move, value);
    }

    Node toVector(Node value) {
        return value.bank() == Bank.VECTOR || value.is(Op.UNDEF) ? value : move(value, Bank.VECTOR);
    }

    /** Of a vector value this reads the first active lane. */
    Node toScalar(Node value) {
        return value.bank() == Bank.SCALAR || value.is(Op.UNDEF) ? value : move(value, Bank.SCALAR);
    }

    private Node move(Node value, Bank bank) {
        Move move = last(value, bank);
        if (move == null) {
            if (value.id() >= moves.length) {
                moves = Arrays.copyOf(moves, 2 * value.id() + 1);
            }
            move = new Move(bank, moves[value.id()], make(value, bank));
            moves[value.id()] = move;
        } else if (!serves(move, value)) {
            move.result = make(value, bank);
        }
        move.lastUse = time;
        return move.result;
    }

    private @Nullable Move last(Node value, Bank bank) {
        Move move = value.id() < moves.length ? moves[value.id()] : null;
        return move == null || move.bank == bank ? move : move.other;
    }

    /** Whether the user in hand may share an earlier move. */
    private boolean serves(Move move, Node value) {
        if (user == null || !move.result.isPlaced()) {
            return false;
        }
        Block block = user.block();
        Block home = move.result.block();
        if (value.bank() == Bank.VECTOR) {
            return home == block;
        }
        boolean isNear = time - move.lastUse <= (move.bank == Bank.VECTOR ? VECTOR_REACH : SCALAR_REACH);
        Loop loop = block.loop();
        boolean isHoisted = loop != null && home == loop.preheader();
        return home.dominates(block) && (isNear || isHoisted);
    }

    private Node make(Node value, Bank bank) {
        position(value, bank);
        return bank == Bank.VECTOR ? spread(value) : gather(value);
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
        return value.isConstant() || (value.isPlaced() && value.bank() == Bank.SCALAR && !loop.defines(value));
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
