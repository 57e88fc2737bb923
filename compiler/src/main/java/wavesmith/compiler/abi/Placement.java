package wavesmith.compiler.abi;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Input;
import wavesmith.compiler.ir.Signature;
import wavesmith.compiler.ir.Type;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;

/** The register or the stack offset of each piece of a signature. Caller and callee work it out alike. */
final class Placement {
    /** Where the address of the memory for a long result is passed. */
    static final int RESULT_ADDRESS = Operand.vgpr(0, 1);

    private final int[] registers;
    private final int[] offsets;
    private final boolean returnsInMemory;
    private int stackBytes;

    /** The callee is null if it is not known. */
    Placement(Target target, Signature signature, @Nullable Function callee) {
        List<Signature.Piece> pieces = signature.pieces();
        registers = new int[pieces.size()];
        offsets = new int[pieces.size()];
        returnsInMemory = signature.resultDwords() > Convention.RESULT_VGPRS;
        int freeSgprs = argumentSgprs(target, callee);
        int nextVgpr = returnsInMemory ? 1 : 0;
        for (int i = 0; i < registers.length; i++) {
            Signature.Piece piece = pieces.get(i);
            if (piece.bank() == Bank.SCALAR && freeSgprs != 0) {
                registers[i] = Operand.sgpr(Integer.numberOfTrailingZeros(freeSgprs), 1);
                freeSgprs &= freeSgprs - 1;
            } else if (piece.bank() != Bank.NONE && nextVgpr < Convention.ARGUMENT_VGPRS) {
                registers[i] = Operand.vgpr(nextVgpr++, 1);
            } else {
                offsets[i] = (int) Type.alignUp(stackBytes, Math.max(4, piece.alignment()));
                stackBytes = offsets[i] + (int) Type.alignUp(piece.bytes(), 4);
            }
        }
    }

    private static int argumentSgprs(Target target, @Nullable Function callee) {
        Set<Input> reserved = callee == null ? Convention.passedInputs() : Convention.declaredInputs(callee);
        if (callee != null) {
            reserved.addAll(callee.resources().inputs());
        }
        int free = (1 << Convention.ARGUMENT_SGPRS) - 1;
        for (Input input : reserved) {
            int register = input == Input.STACK_RESOURCE && target.hasBufferStack()
                    ? Convention.STACK_RESOURCE
                    : Convention.register(input);
            if (Operand.isSgpr(register)) {
                free &= ~(((1 << Operand.width(register)) - 1) << Operand.number(register));
            }
        }
        return free;
    }

    /** {@link Operand#NONE} for a piece on the stack. */
    int register(int piece) {
        return registers[piece];
    }

    /** The distance from the stack pointer at the time of the call. */
    int offset(int piece) {
        return offsets[piece];
    }

    /** A bit for each SGPR that takes a piece. */
    int sgprs() {
        int sgprs = 0;
        for (int register : registers) {
            sgprs |= Operand.isSgpr(register) ? 1 << Operand.number(register) : 0;
        }
        return sgprs;
    }

    int stackBytes() {
        return stackBytes;
    }

    boolean returnsInMemory() {
        return returnsInMemory;
    }
}
