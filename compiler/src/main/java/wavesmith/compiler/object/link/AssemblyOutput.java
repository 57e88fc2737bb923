package wavesmith.compiler.object.link;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import wavesmith.compiler.ir.ModuleAssembly;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.ir.Symbol;
import wavesmith.compiler.ir.Variable;
import wavesmith.compiler.layout.InitArrays;
import wavesmith.isa.object.DescriptorText;
import wavesmith.isa.object.KernelDescriptor;
import wavesmith.isa.object.MetadataNode;
import wavesmith.isa.object.MetadataText;
import wavesmith.isa.object.ObjectUnit.Section;
import wavesmith.isa.object.SymbolNames;
import wavesmith.isa.text.Printer;

/** Writes a program's pieces as assembly text in LLVM's syntax. */
final class AssemblyOutput implements Output {
    private static final int BYTES_PER_LINE = 16;

    private final StringBuilder out = new StringBuilder();
    private final DebugText debug;
    private final String labelPrefix;
    private final Set<String> localNames = new HashSet<>();
    private String section = "";
    private String dataSection = Section.DATA.elfName();
    private int functionCount;

    AssemblyOutput(Program program) {
        List<String> names = new ArrayList<>();
        for (List<? extends Symbol> symbols : List.of(program.functions(), program.variables())) {
            symbols.forEach(symbol -> note(symbol.name(), symbol.linkage(), names));
        }
        program.aliases().forEach(alias -> note(alias.name(), alias.linkage(), names));
        labelPrefix = SymbolNames.unusedPrefix(".LBB", names);
        debug = new DebugText(out, SymbolNames.unusedPrefix(".Lcode_end", names));
        directive(".amdgcn_target", '"' + ProgramMetadata.targetId(program.target()) + '"');
        directive(".amdhsa_code_object_version", program.codeObjectVersion());
    }

    private void note(String name, Symbol.Linkage linkage, List<String> names) {
        names.add(name);
        if (linkage.isLocal()) {
            localNames.add(name);
        }
    }

    private String spell(String name) {
        return localNames.contains(name) ? SymbolNames.quote(name) : SymbolNames.quoteGlobal(name);
    }

    String text() {
        debug.finish();
        return out.toString();
    }

    @Override
    public void function(LinkedProgram.Code code, int alignment) {
        String name = begin(code.function(), Section.TEXT, alignment, "@function");
        debug.beginFunction(code);
        if (!code.header().isEmpty()) {
            Printer printer = new Printer(code.function().target());
            code.header()
                    .forEach(instruction ->
                            out.append('\t').append(printer.print(instruction)).append('\n'));
            directive(".p2align", Integer.numberOfTrailingZeros(PreloadHeader.BYTES));
        }
        code.body().appendAssembly(out, labelPrefix + functionCount++ + "_", this::spell, debug::beforeInstruction);
        directive(".size", name + ", " + code.size());
    }

    @Override
    public void padCode(int instruction, int alignment, int bytes) {
        String word = "0x" + Integer.toHexString(instruction);
        enter(Section.TEXT);
        directive(".p2alignl", Integer.numberOfTrailingZeros(alignment) + ", " + word);
        directive(".fill", bytes / Integer.BYTES + ", 4, " + word);
    }

    @Override
    public void descriptor(LinkedKernel kernel) {
        enter(Section.READ_ONLY);
        directive(".p2align", Integer.numberOfTrailingZeros(KernelDescriptor.SIZE));
        out.append("\t; " + kernel.vgprs() + " VGPRs, " + (kernel.agprs() > 0 ? kernel.agprs() + " AGPRs, " : ""))
                .append(kernel.sgprs() + " SGPRs, occupancy " + kernel.occupancy() + "\n");
        DescriptorText.print(kernel.function().target(), spell(kernel.name()), kernel.descriptor(), out);
    }

    @Override
    public void assembly(ModuleAssembly.Contents contents) {
        enter(Section.TEXT);
        out.append(contents.text()).append('\n');
        section = "";
        enter(Section.TEXT);
        directive(".p2align", "2, 0");
    }

    @Override
    public void variable(Variable variable, Section home) {
        String name = begin(variable, home, variable.alignment(), "@object");
        List<Variable.Reference> references = new ArrayList<>(variable.references());
        references.sort(Comparator.comparingInt(Variable.Reference::offset));
        byte[] contents = home == Section.ZEROED ? new byte[0] : variable.contents();
        long position = 0;
        for (Variable.Reference reference : references) {
            data(contents, position, reference.offset());
            String base = reference.base() == null ? "" : "-" + address(reference.base(), 0);
            directive(
                    reference.bytes() == Long.BYTES ? ".quad" : ".long",
                    address(reference.symbol(), reference.addend()) + base);
            position = (long) reference.offset() + reference.bytes();
        }
        data(contents, position, variable.type().size());
        directive(".size", name + ", " + variable.type().size());
    }

    @Override
    public void namedSection(String name, int alignment) {
        dataSection = name;
    }

    private void data(byte[] contents, long start, long end) {
        long position = start;
        for (long given = Math.min(end, contents.length); position < given; position++) {
            boolean first = (position - start) % BYTES_PER_LINE == 0;
            boolean last = (position + 1 - start) % BYTES_PER_LINE == 0 || position + 1 == given;
            out.append(first ? "\t.byte " : ", ").append(Byte.toUnsignedInt(contents[(int) position]));
            out.append(last ? "\n" : "");
        }
        if (position < end) {
            directive(".zero", end - position);
        }
    }

    @Override
    public void alias(Program.Alias alias, long size) {
        String name = declare(alias.name(), alias.linkage(), alias.visibility());
        directive(".set", name + ", " + address(alias.symbol(), alias.addend()));
        directive(".size", name + ", " + size);
    }

    @Override
    public void external(Symbol symbol) {
        declare(symbol.name(), symbol.linkage(), symbol.visibility());
    }

    @Override
    public void constant(String name, int value) {
        directive(".set", declare(name, Symbol.Linkage.EXTERNAL, Symbol.Visibility.HIDDEN) + ", " + value);
    }

    @Override
    public void metadata(MetadataNode.Mapping metadata) {
        out.append('\n');
        MetadataText.print(metadata, out);
    }

    private String begin(Symbol symbol, Section home, int alignment, String type) {
        enter(
                home,
                home.isArray() && symbol instanceof Variable part
                        ? home.elfName(InitArrays.priorityOf(part))
                        : home == Section.DATA ? dataSection : home.elfName());
        String name = declare(symbol.name(), symbol.linkage(), symbol.visibility());
        directive(".p2align", Integer.numberOfTrailingZeros(alignment));
        directive(".type", name + "," + type);
        out.append(name).append(":\n");
        return name;
    }

    private String declare(String plainName, Symbol.Linkage linkage, Symbol.Visibility visibility) {
        String name = spell(plainName);
        if (!linkage.isLocal()) {
            directive(linkage == Symbol.Linkage.EXTERNAL ? ".globl" : ".weak", name);
        }
        if (visibility != Symbol.Visibility.DEFAULT) {
            directive(visibility == Symbol.Visibility.HIDDEN ? ".hidden" : ".protected", name);
        }
        return name;
    }

    private String address(Symbol symbol, long addend) {
        return spell(symbol.name()) + (addend > 0 ? "+" : "") + (addend == 0 ? "" : addend);
    }

    private void enter(Section next) {
        enter(next, next.elfName());
    }

    private void enter(Section next, String name) {
        out.append('\n');
        if (!name.equals(section)) {
            section = name;
            String kind = switch (next) {
                case TEXT -> "\"ax\",@progbits";
                case READ_ONLY -> "\"a\",@progbits";
                case RELOCATED_READ_ONLY, DATA -> "\"aw\",@progbits";
                case INIT_ARRAY -> "\"aw\",@init_array";
                case FINI_ARRAY -> "\"aw\",@fini_array";
                case ZEROED -> "\"aw\",@nobits";
            };
            directive(".section", name + "," + kind);
        }
    }

    private void directive(String name, Object operands) {
        out.append('\t').append(name).append(' ').append(operands).append('\n');
    }
}
