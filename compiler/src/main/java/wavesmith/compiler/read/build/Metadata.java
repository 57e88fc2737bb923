package wavesmith.compiler.read.build;

import java.util.List;

/** A metadata operand. Readers take a node apart only when its operands are asked for. */
public interface Metadata {
    record Text(String text) implements Metadata {}

    public record Value(Constant constant) implements Metadata {
        @Override
        public long number() {
            return constant instanceof Constant.Bits bits ? bits.signed() : 0;
        }

        /** A type is passed as an undefined value of that type. */
        @Override
        public String text() {
            return constant instanceof Constant.Bits
                    ? Long.toString(number())
                    : constant.type().toString();
        }
    }

    default List<Metadata> operands() {
        return List.of();
    }

    /** An empty text if there are too few. */
    default Metadata operand(int index) {
        List<Metadata> operands = operands();
        return index < operands.size() ? operands.get(index) : new Text("");
    }

    default String text() {
        return "";
    }

    /** An integer's value, or the bits of a floating-point number. */
    default long number() {
        return 0;
    }
}
