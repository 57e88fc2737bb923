package wavesmith.isa.object;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import wavesmith.isa.object.DebugSection.Anchor;
import wavesmith.isa.object.DebugSection.Reference;
import wavesmith.isa.object.ElfFile.Load;
import wavesmith.isa.object.ElfFile.Part;
import wavesmith.isa.object.ObjectUnit.Section;

/** The debug sections of a unit within an ELF file, if it has source lines. */
final class DebugParts {
    private static final int SECTION_SYMBOL = 3;

    private final ElfFile file;
    private final long codeBytes;
    private final List<DebugSection> sections;
    private final Map<String, Part> parts = new HashMap<>();
    private final Map<String, Integer> sectionSymbols = new HashMap<>();

    /** Adds the sections to the file. */
    DebugParts(ObjectUnit unit, ElfFile file) {
        this.file = file;
        this.codeBytes = unit.size(Section.TEXT);
        this.sections = DebugSection.of(unit.lines(), codeBytes);
        for (DebugSection section : sections) {
            parts.put(section.name(), file.add(section.name(), Elf.SHT_PROGBITS, Load.NONE, 1, section.contents()));
        }
    }

    /** Fills in the references of a linked file. Those to debug sections are 0 already. */
    void resolve(byte[] bytes, @Nullable Part code) {
        for (DebugSection section : sections) {
            for (Reference reference : section.references()) {
                Anchor anchor = reference.anchor();
                if (anchor.section().equals(Section.TEXT.elfName())) {
                    long address = requireNonNull(code).address + anchor.offset(codeBytes);
                    anchor.type().patch(bytes, part(section.name()).offset + reference.offset(), 0, address);
                }
            }
        }
    }

    /** Appends to a symbol table the local symbols that {@link #addRelocations} needs. */
    void addSectionSymbols(Bytes entries, @Nullable Part code) {
        if (sections.isEmpty()) {
            return;
        }
        parts.put(Section.TEXT.elfName(), requireNonNull(code));
        for (Anchor anchor : Anchor.values()) {
            if (sectionSymbols.putIfAbsent(anchor.section(), entries.size() / Elf.SYMBOL_SIZE) == null) {
                entries.putInt(0);
                entries.putShort(SECTION_SYMBOL);
                entries.putShort(part(anchor.section()).index);
                entries.skip(2 * Long.BYTES);
            }
        }
    }

    /** Leaves the references to a linker. */
    void addRelocations(Part symbols) {
        for (DebugSection section : sections) {
            Bytes entries = new Bytes();
            for (Reference reference : section.references()) {
                Anchor anchor = reference.anchor();
                entries.putLong(reference.offset());
                entries.putInt(anchor.type().number());
                entries.putInt(requireNonNull(sectionSymbols.get(anchor.section())));
                entries.putLong(anchor.offset(codeBytes));
            }
            file.addRelocations(part(section.name()), section.name(), entries, symbols);
        }
    }

    private Part part(String name) {
        return requireNonNull(parts.get(name));
    }
}
