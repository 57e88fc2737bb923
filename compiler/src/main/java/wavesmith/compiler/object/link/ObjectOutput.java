package wavesmith.compiler.object.link;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.ModuleAssembly;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.ir.Symbol;
import wavesmith.compiler.ir.Variable;
import wavesmith.compiler.layout.InitArrays;
import wavesmith.compiler.object.code.Fixup;
import wavesmith.isa.Encoder;
import wavesmith.isa.object.Bytes;
import wavesmith.isa.object.KernelDescriptor;
import wavesmith.isa.object.MetadataNode;
import wavesmith.isa.object.ObjectUnit;
import wavesmith.isa.object.ObjectUnit.Binding;
import wavesmith.isa.object.ObjectUnit.Relocation;
import wavesmith.isa.object.ObjectUnit.Section;
import wavesmith.isa.object.ObjectUnit.Visibility;
import wavesmith.isa.object.RelocationType;
import wavesmith.isa.object.SymbolType;

/** Collects a program's pieces as the sections, symbols and relocations of an object. */
final class ObjectOutput implements Output {
    private final ObjectUnit unit;

    /** What has to wait until every symbol has its place. */
    private final List<Runnable> differences = new ArrayList<>();

    ObjectOutput(Program program) {
        unit = new ObjectUnit(program.target(), program.codeObjectVersion());
    }

    ObjectUnit unit() {
        differences.forEach(Runnable::run);
        differences.clear();
        return unit;
    }

    @Override
    public void function(LinkedProgram.Code code, int alignment) {
        Bytes text = unit.contents(Section.TEXT);
        unit.alignText(alignment, LinkedProgram.S_NOP);
        add(code.function(), SymbolType.FUNCTION, Section.TEXT, text.size(), code.size());
        CodeLines.add(unit.lines(), text.size(), code);
        if (!code.header().isEmpty()) {
            Encoder encoder = new Encoder(code.function().target());
            code.header().forEach(instruction -> text.put(encoder.encode(instruction)));
            unit.alignText(PreloadHeader.BYTES, LinkedProgram.S_NOP);
        }
        int start = text.size();
        text.put(code.body().code());
        for (Fixup fixup : code.body().fixups()) {
            unit.add(new Relocation(Section.TEXT, start + fixup.offset(), type(fixup), fixup.symbol(), fixup.addend()));
        }
    }

    private static RelocationType type(Fixup fixup) {
        return switch (fixup.kind()) {
            case ABS32_LO -> RelocationType.ABS32_LO;
            case ABS32_HI -> RelocationType.ABS32_HI;
            case REL32_LO -> RelocationType.REL32_LO;
            case REL32_HI -> RelocationType.REL32_HI;
            case GOTPCREL32_LO -> RelocationType.GOTPCREL32_LO;
            case GOTPCREL32_HI -> RelocationType.GOTPCREL32_HI;
        };
    }

    @Override
    public void padCode(int instruction, int alignment, int bytes) {
        unit.alignText(alignment, instruction);
        for (int i = 0; i < bytes; i += Integer.BYTES) {
            unit.contents(Section.TEXT).putInt(instruction);
        }
    }

    @Override
    public void descriptor(LinkedKernel kernel) {
        Function function = kernel.function();
        unit.align(Section.READ_ONLY, KernelDescriptor.SIZE);
        unit.addDescriptor(
                Section.READ_ONLY,
                kernel.name(),
                kernel.descriptor(),
                binding(function.linkage()),
                visibility(function.visibility()));
    }

    @Override
    public void assembly(ModuleAssembly.Contents contents) {
        unit.append(contents.unit());
    }

    @Override
    public void variable(Variable variable, Section section) {
        unit.align(section, variable.alignment());
        if (section.isArray()) {
            unit.startPriority(section, InitArrays.priorityOf(variable));
        }
        long start = unit.size(section);
        long size = variable.type().size();
        add(variable, SymbolType.OBJECT, section, start, size);
        if (section != Section.ZEROED) {
            unit.contents(section).put(variable.contents());
        }
        unit.appendZeros(section, start + size - unit.size(section));
        for (Variable.Reference reference : variable.references()) {
            int offset = (int) start + reference.offset();
            Symbol base = reference.base();
            if (base != null) {
                differences.add(() -> subtract(section, offset, reference, unit.symbol(base.name())));
            } else {
                unit.add(new Relocation(
                        section,
                        offset,
                        RelocationType.ABS64,
                        reference.symbol().name(),
                        reference.addend()));
            }
        }
    }

    @Override
    public void namedSection(String name, int alignment) {
        unit.startNamedData(name, alignment);
    }

    private void subtract(Section section, int offset, Variable.Reference reference, ObjectUnit.Symbol base) {
        String name = reference.symbol().name();
        long addend = reference.addend() - base.offset();
        if (base.section() == section) {
            RelocationType type = reference.bytes() == Long.BYTES ? RelocationType.REL64 : RelocationType.REL32;
            unit.add(new Relocation(section, offset, type, name, addend + offset));
        } else {
            unit.contents(section).set(offset, unit.symbol(name).offset() + addend, reference.bytes());
        }
    }

    @Override
    public void alias(Program.Alias alias, long size) {
        ObjectUnit.Symbol original = unit.symbol(alias.symbol().name());
        unit.add(new ObjectUnit.Symbol(
                alias.name(),
                original.type(),
                binding(alias.linkage()),
                visibility(alias.visibility()),
                original.section(),
                original.offset() + alias.addend(),
                size));
    }

    @Override
    public void external(Symbol symbol) {
        add(symbol, SymbolType.NONE, null, 0, 0);
    }

    @Override
    public void constant(String name, int value) {
        unit.addConstant(name, value);
    }

    @Override
    public void metadata(MetadataNode.Mapping metadata) {
        unit.setMetadata(metadata);
    }

    private void add(Symbol symbol, SymbolType type, @Nullable Section section, long offset, long size) {
        Visibility visibility = visibility(symbol.visibility());
        if (visibility == Visibility.DEFAULT && section != null && symbol instanceof Function f && f.isKernel()) {
            // A descriptor holds the distance to its kernel, so no other object's kernel may take its place.
            visibility = Visibility.PROTECTED;
        }
        unit.add(new ObjectUnit.Symbol(
                symbol.name(), type, binding(symbol.linkage()), visibility, section, offset, size));
    }

    private static Binding binding(Symbol.Linkage linkage) {
        return switch (linkage) {
            case PRIVATE, INTERNAL -> Binding.LOCAL;
            case LINK_ONCE, WEAK -> Binding.WEAK;
            case EXTERNAL -> Binding.GLOBAL;
        };
    }

    private static Visibility visibility(Symbol.Visibility visibility) {
        return switch (visibility) {
            case DEFAULT -> Visibility.DEFAULT;
            case PROTECTED -> Visibility.PROTECTED;
            case HIDDEN -> Visibility.HIDDEN;
        };
    }
}
