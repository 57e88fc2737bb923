package wavesmith.compiler.read;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;

/**
 * Reads an instruction in one step if an earlier one of the module had the same {@link Wording}, as most do. What an
 * instruction means and whether it is valid follow from its wording and the types of its operands, unless one of those is
 * a constant or the instruction is a phi or a terminator. Whatever is unusual or wrong is left to be parsed.
 */
final class Repetitions {
    /** {@code opcode} is how far from the start of the wording the name of the operation lies. */
    private record Entry(
            int hash,
            long[] words,
            int opcode,
            Recipe recipe,
            @Nullable Entry next) {}

    private static final int BYTES_FOR_EACH_BUCKET = 128;

    private final Lexer lexer;
    private final Wording wording;
    private final Recipe.Writer writer = new Recipe.Writer();

    private final @Nullable Entry[] buckets;

    // Of the instruction that is being parsed.
    private boolean isNew;
    private int operandsRead;
    private @Nullable Node previous;

    Repetitions(Lexer lexer) {
        this.lexer = lexer;
        this.wording = new Wording(lexer.text());
        this.buckets = new Entry[Integer.highestOneBit(lexer.text().length / BYTES_FOR_EACH_BUCKET + 1)];
    }

    /**
     * With the lexer at the start of an instruction, makes its nodes and gives its result. Gives null and stays there if
     * the instruction must be parsed.
     */
    @Nullable
    Node repeat(Builder builder, Locals locals) {
        isNew = false;
        if (lexer.keyword() == Keyword.BR || !wording.scan(lexer.isLocal() ? lexer.end() : lexer.start(), locals)) {
            return null;
        }
        Entry entry = buckets[wording.hash() & (buckets.length - 1)];
        while (entry != null && !(entry.hash == wording.hash() && wording.is(entry.words))) {
            entry = entry.next;
        }
        if (entry == null) {
            isNew = true;
            operandsRead = 0;
            previous = builder.block().last();
            return null;
        }
        boolean isNamed = entry.opcode > 0;
        if (isNamed != lexer.isLocal() || !entry.recipe.takesOperandsOf(wording) || !leaveWording()) {
            return null;
        }
        builder.setLocation(wording.start() + entry.opcode);
        return entry.recipe.follow(wording.operands(), builder);
    }

    /** Goes to after the wording, unless the instruction may go on in the next line. */
    private boolean leaveWording() {
        int resume = lexer.start();
        lexer.seek(wording.end());
        if (lexer.isLocal() || lexer.keyword().startsInstruction() || wording.endsAtLocation()) {
            return true;
        }
        lexer.seek(resume);
        return false;
    }

    /** The parser has read a local name as a value. A '%' may also start the name of a type, or lie in a string. */
    void noteOperand() {
        operandsRead++;
    }

    /** The parser has done something that making the same nodes would not do again. */
    void noteSideEffect() {
        isNew = false;
    }

    /** Remembers the instruction that was just parsed, if the lexer has come exactly to the end of its wording. */
    void remember(Builder builder, @Nullable Node result) {
        if (!isNew || lexer.previousEnd() != wording.end()) {
            return;
        }
        isNew = false;
        Node first = previous == null ? builder.block().first() : previous.next();
        if (first == null || result == null || result != builder.block().last()) {
            return;
        }
        boolean isPlain = !result.op().isTerminator() && !result.is(Op.PHI) && operandsRead == wording.operandCount();
        Recipe recipe = isPlain && !declaresCallee(result) ? writer.write(wording, first) : null;
        if (recipe != null) {
            int bucket = wording.hash() & (buckets.length - 1);
            int opcode = builder.location() - wording.start();
            buckets[bucket] = new Entry(wording.hash(), wording.words(), opcode, recipe, buckets[bucket]);
        }
    }

    /** An intrinsic that is old or not declared gets a declaration of its own at each call. */
    private boolean declaresCallee(Node node) {
        return node.detail() instanceof Function callee
                && callee.location() >= wording.start()
                && callee.location() < wording.end();
    }
}
