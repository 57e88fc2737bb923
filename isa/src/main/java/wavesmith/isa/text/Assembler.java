package wavesmith.isa.text;

import java.util.List;
import wavesmith.isa.Encoder;
import wavesmith.isa.Instruction;
import wavesmith.isa.Target;

/** Reads assembly text in LLVM 22's syntax. For one thread at a time. */
public final class Assembler {
    private final Target target;
    private final InstructionParser parser;
    private final Encoder encoder;

    public Assembler(Target target) {
        this.target = target;
        parser = new InstructionParser(target);
        encoder = new Encoder(target);
    }

    /**
     * The instructions of an inline-assembly statement whose operands have been substituted. Branches to its labels come
     * with their distances, so the instructions must stay together.
     *
     * @throws AssemblyException at the first fault
     */
    public List<Instruction> assembleInline(String text) {
        return new InlineAssembly(target, parser, encoder).assemble(text);
    }
}
