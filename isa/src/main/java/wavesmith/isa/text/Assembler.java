package wavesmith.isa.text;

import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import wavesmith.isa.AssemblyException;
import wavesmith.isa.Encoder;
import wavesmith.isa.Instruction;
import wavesmith.isa.Target;
import wavesmith.isa.object.ObjectUnit;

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
        Symbols unused = new ObjectDraft(Target.all().getFirst(), new AssemblyScope()).symbols;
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
        return new FileAssembly(target, parser, encoder, text, new AssemblyScope()).assemble();
    }

    /**
     * The code and data of a module's text outside of functions. Its macros and variables go into the scope.
     *
     * @param isDefinedBeside whether the rest of the module defines a name
     * @throws AssemblyException at the first fault
     */
    public ObjectUnit assembleOutside(String text, AssemblyScope scope, Predicate<String> isDefinedBeside) {
        return new FileAssembly(target, parser, encoder, text, scope).assemblePart(isDefinedBeside);
    }

    /**
     * The instructions of an inline-assembly statement whose operands have been substituted. Branches to its labels come
     * with their distances, so the instructions must stay together.
     *
     * @throws AssemblyException at the first fault
     */
    public List<Instruction> assembleInline(String text) {
        return assembleInline(text, new AssemblyScope());
    }

    /** The same, for a statement that uses the macros and variables of a scope, and adds its own. */
    public List<Instruction> assembleInline(String text, AssemblyScope scope) {
        return new InlineAssembly(target, parser, encoder, scope).assemble(text, true);
    }

    /** The same, but any register is taken in any position, so the instructions need not be legal. */
    public List<Instruction> sketchInline(String text, AssemblyScope scope) {
        return new InlineAssembly(target, parser, encoder, scope).assemble(text, false);
    }

    /**
     * The scope in which the functions of a module start.
     *
     * @param outside what the text outside of functions has defined
     * @param statements those of all functions. A function can use what they define, unless they disagree about it
     */
    public AssemblyScope moduleScope(AssemblyScope outside, List<String> statements) {
        AssemblyScope scope = outside.copy();
        AssemblyScope survey = scope.survey();
        for (String statement : statements) {
            Symbols symbols = new ObjectDraft(target, survey).symbols;
            try {
                new Preprocessor(statement, symbols, symbols::define).skipAll();
            } catch (AssemblyException _) {
                // It is reported where the statement is assembled, unless it comes from the want of operands.
            }
        }
        scope.borrowFrom(survey);
        return scope;
    }
}
