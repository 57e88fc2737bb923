package wavesmith.compiler.ir;

import java.util.List;

/**
 * The parameters and result of a legalized function or call, cut into the pieces that the calling convention places.
 *
 * @param resultDwords how many dwords come back: the arguments of a return, and the results of a call from 0 up
 */
public record Signature(List<Piece> pieces, int resultDwords) implements Detail {
    /**
     * One dword in a register of a bank, or on the stack once those run out. With {@link Bank#NONE} it is the private
     * address of {@code bytes} bytes that are passed by value.
     */
    public record Piece(Bank bank, int bytes, int alignment) {
        public static final Piece VECTOR = new Piece(Bank.VECTOR, 4, 4);
        public static final Piece SCALAR = new Piece(Bank.SCALAR, 4, 4);
    }
}
