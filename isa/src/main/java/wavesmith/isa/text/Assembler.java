package wavesmith.isa.text;

import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.isa.AssemblyException;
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
     * The processor that a file names with {@code .amdgcn_target}, or null if it names none.
     *
     * @throws AssemblyException if that directive is faulty
     */
    public static @Nullable Target declaredTarget(String text) {
        SourceLines lines = new SourceLines(text);
        // The directive has no expression, so the symbols of any target will do.
        Symbols unused = new ObjectDraft(Target.all().getFirst()).symbols;
        while (lines.hasNext()) {
            Cursor in = new Cursor(lines.next(), lines.number(), unused);
            if (in.acceptWord(".amdgcn_target")) {
                return TargetId.parse(in);
            }
        }
        return null;
    }

    /**
     * A loadable code object from a whole file.
     *
     * @throws AssemblyException at the first fault
     */
    public byte[] assemble(String text) {
        return new FileAssembly(target, parser, encoder, text).assemble();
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
