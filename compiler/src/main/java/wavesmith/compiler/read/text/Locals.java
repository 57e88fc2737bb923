package wavesmith.compiler.read.text;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.read.build.FunctionBody;
import wavesmith.compiler.read.build.NameTable;
import wavesmith.compiler.read.build.Types;

/** The values and blocks of one function by their names. Numbers have the even slots, and other names the odd ones. */
final class Locals {
    /** The slot of a value or block that takes the next number without saying so. */
    static final int UNNAMED = -1;

    private static final int MAX_DENSE_NUMBER = 1 << 22;

    private final Lexer lexer;
    private final Function function;
    private final FunctionBody body;
    private final NameTable names = new NameTable(16);
    private @Nullable Object[] entries = new Object[64];
    private int[] firstUses = new int[64]; // Not 0 while a name has been used but not defined.
    private int undefined;
    private int nextNumber;

    Locals(Lexer lexer, Function function, FunctionBody body) {
        this.lexer = lexer;
        this.function = function;
        this.body = body;
    }

    /** Reads a name or label. */
    int slot() {
        int slot = slotAtLexer();
        lexer.next();
        return slot;
    }

    int slotAtLexer() {

        boolean isNumber = lexer.is(Token.NUMBERED_LOCAL) || lexer.is(Token.NUMBERED_LABEL);
        int slot;
        if (isNumber && lexer.number() < MAX_DENSE_NUMBER) {
            slot = 2 * (int) lexer.number();
        } else {
            if (isNumber) {
                lexer.nameNumber();
            }
            slot = 2 * lexer.addName(names) + 1;
        }
        return reserved(slot);
    }

    private int reserved(int slot) {
        if (slot >= entries.length) {
            entries = Arrays.copyOf(entries, 2 * slot);
            firstUses = Arrays.copyOf(firstUses, 2 * slot);
        }
        return slot;
    }

    /** Reads the name of a value. */
    Node value(Type type) {
        int location = lexer.start();
        int slot = slot();
        Object entry = entries[slot];
        if (entry instanceof Node node && node.type().equals(type)) {
            return node;
        }
        if (entry != null) {
            String actual = entry instanceof Node node ? "has type " + Types.describe(node.type()) : "is a block";
            throw new Refusal(location, spelling(location) + " is used as " + type + ", but " + actual);
        }
        return refer(slot, body.placeholder(type, location), location);
    }

    /** Reads the name of a block. */
    Block block() {
        if (!lexer.isLocal()) {
            throw lexer.expected("the name of a block");
        }
        int location = lexer.start();
        int slot = slot();
        if (entries[slot] instanceof Node) {
            throw new Refusal(location, spelling(location) + " is used as a block, but is a value");
        }
        return entries[slot] instanceof Block block ? block : refer(slot, function.newBlock(), location);
    }

    private <T> T refer(int slot, T entry, int location) {
        entries[slot] = entry;
        firstUses[slot] = location;
        undefined++;
        return entry;
    }

    void defineValue(int named, Node value, int location) {
        int slot = claim(named, location);
        if (entries[slot] instanceof Node placeholder) {
            body.resolve(placeholder, value);
        } else if (entries[slot] != null) {
            throw new Refusal(location, "this name is used as a block, but defined as a value");
        }
        entries[slot] = value;
    }

    /** Defines the entry if it is given, or else a new block or the one that the name already stands for. */
    Block defineBlock(int named, @Nullable Block entry, int location) {
        int slot = claim(named, location);
        if (entries[slot] instanceof Node) {
            throw new Refusal(location, "this name is used as a value, but defined as a block");
        }
        Block block = entries[slot] instanceof Block known ? known : entry != null ? entry : function.newBlock();
        entries[slot] = block;
        return block;
    }

    private int claim(int named, int location) {
        int slot = named == UNNAMED ? reserved(2 * nextNumber) : named;
        if (firstUses[slot] != 0) {
            firstUses[slot] = 0;
            undefined--;
        } else if (entries[slot] != null) {
            throw new Refusal(location, spelling(location) + " is defined twice");
        }
        if (slot % 2 == 0) {
            nextNumber = Math.max(nextNumber, slot / 2 + 1);
        }
        return slot;
    }

    void checkAllDefined() {
        if (undefined > 0) {
            int location =
                    Arrays.stream(firstUses).filter(use -> use != 0).min().orElseThrow();
            throw new Refusal(location, spelling(location) + " is not defined in " + function);
        }
    }

    private String spelling(int location) {
        lexer.seek(location);
        String text = lexer.spelling();
        return text.endsWith(":") ? "%" + text.substring(0, text.length() - 1) : text;
    }
}
