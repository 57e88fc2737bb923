package wavesmith.isa.text;

import java.util.ArrayList;
import java.util.List;
import wavesmith.isa.Encoder;
import wavesmith.isa.Immediate;
import wavesmith.isa.Instruction;
import wavesmith.isa.Target;
import wavesmith.isa.object.ObjectUnit.Section;

/** Assembles the text of one inline-assembly statement: instructions, and labels that only they refer to. */
final class InlineAssembly {
    private record Placed(Statement statement, Symbols.Location end) {}

    private final Symbols symbols;
    private final InstructionParser parser;
    private final Encoder encoder;
    private long size;

    InlineAssembly(Target target, InstructionParser parser, Encoder encoder) {
        this.parser = parser;
        this.encoder = encoder;
        symbols = new Symbols(target, this::location);
    }

    private Symbols.Location location() {
        return new Symbols.Location(Section.TEXT, size);
    }

    List<Instruction> assemble(String text) {
        List<Placed> placed = new ArrayList<>();
        SourceLines lines = new SourceLines(text);
        while (lines.hasNext()) {
            Cursor in = new Cursor(lines.next(), lines.number(), symbols);
            SourceLines.labels(in, symbols::define);
            if (in.peek() == '.') {
                throw in.error("inline assembly cannot hold the directive " + in.peekWord());
            }
            if (!in.atEnd()) {
                Statement statement = parser.parse(in);
                size += encoder.size(statement.instruction());
                placed.add(new Placed(statement, location()));
            }
        }
        List<Instruction> instructions = new ArrayList<>(placed.size());
        for (Placed each : placed) {
            instructions.add(resolve(each.statement, each.end));
        }
        return instructions;
    }

    private Instruction resolve(Statement statement, Symbols.Location end) {
        Expression pending = statement.pending();
        if (pending != null && statement.instruction().opcode.immediate() == Immediate.BRANCH) {
            statement.resolveBranch(symbols, symbols.evaluate(pending, statement.place()), end);
        } else if (pending != null) {
            statement.resolveLiteral(symbols.absolute(pending, statement.place()));
        }
        return statement.instruction();
    }
}
