package wavesmith.isa.text;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import wavesmith.isa.Decoder;
import wavesmith.isa.Encoder;
import wavesmith.isa.Immediate;
import wavesmith.isa.Instruction;
import wavesmith.isa.IsaException;
import wavesmith.isa.Target;

/** Assembles the text of one inline-assembly statement into instructions. Data in it must be instructions too. */
final class InlineAssembly {
    private sealed interface Piece {}

    private record Written(Statement statement, Symbols.Location end) implements Piece {}

    private record Raw(TextPosition place, long start, long end) implements Piece {}

    private final Target target;
    private final InstructionParser parser;
    private final Encoder encoder;
    private final ObjectDraft draft;
    private final List<Piece> pieces = new ArrayList<>();

    InlineAssembly(Target target, InstructionParser parser, Encoder encoder, AssemblyScope scope) {
        this.target = target;
        this.parser = parser;
        this.encoder = encoder;
        draft = new ObjectDraft(target, scope);
    }

    /** @param isChecked whether each instruction must be legal */
    List<Instruction> assemble(String text, boolean isChecked) {
        Preprocessor statements = new Preprocessor(text, draft.symbols, draft.symbols::define);
        for (Cursor in = statements.next(); in != null; in = statements.next()) {
            if (in.peek() == '.') {
                directive(in);
            } else {
                Statement statement = isChecked ? parser.parse(in) : parser.parseUnchecked(in);
                draft.current().reserve(encoder.size(statement.instruction()), statement.place());
                pieces.add(new Written(statement, draft.location()));
            }
        }
        draft.finishWithoutLinking();
        List<Instruction> instructions = new ArrayList<>(pieces.size());
        for (Piece piece : pieces) {
            switch (piece) {
                case Written written -> instructions.add(resolve(written.statement, written.end));
                case Raw raw -> decode(raw, instructions);
            }
        }
        return instructions;
    }

    private void directive(Cursor in) {
        TextPosition place = in.place();
        String name = in.word().toLowerCase(Locale.ROOT);
        // Where the statement will lie is not known, and in code an alignment changes only the speed.
        if (FileAssembly.changesNothing(name) || name.equals(".text") || DataDirectives.aligns(name)) {
            return;
        }
        long start = draft.current().size();
        if (!new DataDirectives(draft).run(name, in)) {
            throw place.error("a statement cannot hold the directive " + name);
        }
        in.expectEnd();
        if (!pieces.isEmpty() && pieces.getLast() instanceof Raw earlier) {
            pieces.set(
                    pieces.size() - 1,
                    new Raw(earlier.place, earlier.start, draft.current().size()));
        } else {
            pieces.add(new Raw(place, start, draft.current().size()));
        }
        draft.symbols.scope.spend((draft.current().size() - start) / Integer.BYTES, 0, place);
    }

    private Instruction resolve(Statement statement, Symbols.Location end) {
        Expression pending = statement.pending();
        Symbols symbols = draft.symbols;
        if (pending == null) {
            return statement.instruction();
        }
        Symbols.Value value = symbols.evaluate(pending, statement.place());
        if (!value.isAbsolute() && !symbols.isDefined(value.symbol())) {
            throw statement
                    .place()
                    .error(Symbols.undefined(value.symbol())
                            + " here; only the statement's own labels and variables can be named");
        }
        if (statement.instruction().opcode.immediate() == Immediate.BRANCH) {
            statement.resolveBranch(symbols, value, end);
        } else {
            statement.resolveLiteral(symbols.absolute(pending, statement.place()));
        }
        return statement.instruction();
    }

    /** Only a known instruction can be given its waits and hazard cures. */
    private void decode(Raw raw, List<Instruction> instructions) {
        byte[] bytes = draft.current().bytes(raw.start, raw.end);
        Decoder decoder = new Decoder(target);
        for (int at = 0; at < bytes.length; at += decoder.size()) {
            String fault = "the data from byte " + at + " on are no instruction of " + target.name() + ": ";
            try {
                instructions.add(decoder.decode(bytes, at));
            } catch (IsaException cause) {
                throw raw.place.error(fault + cause.getMessage());
            }
            if (!Arrays.equals(
                    encoder.encode(instructions.getLast()), Arrays.copyOfRange(bytes, at, at + decoder.size()))) {
                throw raw.place.error(fault + "they set bits that "
                        + instructions.getLast().opcode.mnemonic(target) + " does not have");
            }
        }
    }
}
