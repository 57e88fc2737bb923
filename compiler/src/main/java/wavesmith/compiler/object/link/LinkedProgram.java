package wavesmith.compiler.object.link;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.ModuleAssembly;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.ir.Symbol;
import wavesmith.compiler.ir.Variable;
import wavesmith.compiler.object.code.FinishedFunction;
import wavesmith.isa.Feature;
import wavesmith.isa.Instruction;
import wavesmith.isa.Opcode;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Target;
import wavesmith.isa.object.ObjectUnit.Section;

/** A program that is complete and fits its target, ready to be written as a code object or as assembly text. */
public final class LinkedProgram {
    static final int S_NOP = 0xbf800000;

    private static final int S_CODE_END = 0xbf9f0000;
    private static final int KERNEL_ALIGNMENT = 256;

    /** A function's own code, and before it any {@link PreloadHeader}. */
    public record Code(Function function, List<Instruction> header, FinishedFunction body) {
        int size() {
            return (header.isEmpty() ? 0 : PreloadHeader.BYTES) + body.code().length;
        }
    }

    /** A variable and its place. The name is that of a section of the program's own, or empty. */
    record Data(Variable variable, Section section, String sectionName) {}

    private final Program program;
    private final List<Code> code;
    private final List<LinkedKernel> kernels;
    private final List<Data> data;
    private final List<Symbol> externals;
    private final Map<String, Integer> constants;

    LinkedProgram(
            Program program,
            List<Code> code,
            List<LinkedKernel> kernels,
            List<Data> data,
            List<Symbol> externals,
            Map<String, Integer> constants) {
        this.program = program;
        this.code = code;
        this.kernels = kernels;
        this.data = data;
        this.externals = externals;
        this.constants = constants;
    }

    public List<Code> code() {
        return code;
    }

    public List<LinkedKernel> kernels() {
        return kernels;
    }

    public byte[] codeObject() {
        ObjectOutput output = new ObjectOutput(program);
        write(output);
        return program.isRelocatable()
                ? output.unit().toRelocatable()
                : output.unit().link();
    }

    public String assembly() {
        AssemblyOutput output = new AssemblyOutput(program);
        write(output);
        return output.text();
    }

    private void write(Output output) {
        for (Code piece : code) {
            int least = piece.function.isKernel() ? KERNEL_ALIGNMENT : Integer.BYTES;
            output.function(piece, Math.max(least, piece.function.alignment()));
        }
        if (!code.isEmpty()) {
            padCode(output);
        }
        // Descriptors come first: some loaders look for a lone kernel's at the start of the section.
        for (LinkedKernel kernel : kernels) {
            output.descriptor(kernel);
        }
        ModuleAssembly.Contents assembly = program.assembly();
        if (assembly != null) {
            output.assembly(assembly);
            if (assembly.unit().uses(Section.TEXT)) {
                padCode(output);
            }
        }
        writeData(output);
        for (Program.Alias alias : program.aliases()) {
            long whole = alias.symbol() instanceof Variable variable
                    ? variable.type().size()
                    : 0;
            output.alias(alias, Math.max(0, whole - alias.addend()));
        }
        for (Symbol symbol : externals) {
            output.external(symbol);
        }
        constants.forEach(output::constant);
        output.metadata(ProgramMetadata.of(program, kernels));
    }

    private void writeData(Output output) {
        Map<String, List<Variable>> named = new LinkedHashMap<>();
        for (Data piece : data) {
            if (piece.sectionName.isEmpty()) {
                output.variable(piece.variable, piece.section);
            } else {
                named.computeIfAbsent(piece.sectionName, _ -> new ArrayList<>()).add(piece.variable);
            }
        }
        named.forEach((name, members) -> {
            output.namedSection(
                    name, members.stream().mapToInt(Variable::alignment).max().orElseThrow());
            members.forEach(member -> output.variable(member, Section.DATA));
        });
    }

    /** The instruction cache reads ahead, and must find code to the end of what it reads. */
    private void padCode(Output output) {
        Target target = program.target();
        int line = target.codeLineBytes();
        if (target.has(Feature.UNIFIED_REGISTER_FILE)) {
            output.padCode(S_NOP, line, 16 * line);
        } else if (target.has(Opcode.of(Opcodes.S_CODE_END))) {

            output.padCode(S_CODE_END, line, 3 * line);
        }
    }
}
