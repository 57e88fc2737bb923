package wavesmith.isa.text;

import java.util.List;

/** An integer expression. {@link Symbols} evaluates it, which may have to wait until the symbols in it are defined. */
sealed interface Expression {
    record Constant(long value) implements Expression {}

    /** A symbol, with the relocation specifier that follows it, such as {@code rel32@lo}, or an empty one. */
    record Reference(String name, String specifier) implements Expression {}

    /** An operator or a function, and its arguments. */
    record Operation(String operator, List<Expression> arguments) implements Expression {}
}
