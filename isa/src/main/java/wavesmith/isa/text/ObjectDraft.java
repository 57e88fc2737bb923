package wavesmith.isa.text;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import wavesmith.isa.Target;
import wavesmith.isa.object.MetadataNode;
import wavesmith.isa.object.ObjectFormatException;
import wavesmith.isa.object.ObjectUnit;
import wavesmith.isa.object.ObjectUnit.Binding;
import wavesmith.isa.object.ObjectUnit.Relocation;
import wavesmith.isa.object.ObjectUnit.Section;
import wavesmith.isa.object.ObjectUnit.Visibility;
import wavesmith.isa.object.RelocationType;
import wavesmith.isa.object.SymbolType;

/** What an assembly file has said so far, and the work that waits for its end, when all symbols are known. */
final class ObjectDraft {
    private static final int DEFAULT_VERSION = 6;

    /** What directives have said about a symbol. */
    static final class Attributes {
        /** Null until a directive says. */
        @Nullable
        Binding binding;

        Visibility visibility = Visibility.DEFAULT;
        SymbolType type = SymbolType.NONE;
        long size;
    }

    private record Use(Relocation relocation, TextPosition place) {}

    final Symbols symbols;
    final LineDirectives lines = new LineDirectives();
    int version = DEFAULT_VERSION;
    int elfFlags;
    MetadataNode.@Nullable Mapping metadata;
    /** Whether the current section is one that a loader never sees, such as debug information. */
    boolean discarding;

    private final Map<Section, SectionContents> sections = new EnumMap<>(Section.class);
    private final Map<String, Attributes> attributes = new LinkedHashMap<>();
    private final List<Runnable> deferred = new ArrayList<>();
    private final List<Use> uses = new ArrayList<>();
    private SectionContents current;

    ObjectDraft(Target target, AssemblyScope scope) {
        elfFlags = target.elfFlags();
        current = contents(Section.TEXT);
        symbols = new Symbols(target, scope, this::location);
    }

    SectionContents contents(Section section) {
        return sections.computeIfAbsent(section, SectionContents::new);
    }

    SectionContents current() {
        return current;
    }

    void switchTo(Section section) {
        current = contents(section);
        discarding = false;
    }

    Symbols.Location location() {
        return new Symbols.Location(current.section, current.size());
    }

    Attributes attributes(String symbol) {
        return attributes.computeIfAbsent(symbol, _ -> new Attributes());
    }

    void atEnd(Runnable work) {
        deferred.add(work);
    }

    /** Has the linker put an address into {@code width} bytes. */
    void relocate(Symbols.Location at, int width, Symbols.Value address, TextPosition place) {
        if (address.origin() != null) {
            if (address.origin() != at.section() || !address.specifier().isEmpty() || width < Integer.BYTES) {
                throw place.error(
                        "only a word in the section of an address can hold the distance from it to another section");
            }
            String specifier = "rel" + width * Byte.SIZE;
            relocate(at, width, new Symbols.Value(address.symbol(), specifier, address.number() + at.offset()), place);
            return;
        }
        String suffix = address.specifier().isEmpty() ? "" : "@" + address.specifier();
        for (RelocationType type : RelocationType.values()) {
            if (type.suffix().equals(suffix) && type.size() == width && at.section() != Section.ZEROED) {
                uses.add(new Use(
                        new Relocation(at.section(), (int) at.offset(), type, address.symbol(), address.number()),
                        place));
                return;
            }
        }
        throw place.error(
                suffix.isEmpty()
                        ? "an address does not fit here"
                        : "the relocation " + suffix + " cannot be used here");
    }

    /** For contents that become part of a function, in which nothing can be relocated. */
    void finishWithoutLinking() {
        deferred.forEach(Runnable::run);
        if (!uses.isEmpty()) {
            throw uses.getFirst().place.error("expected a number, not an address");
        }
    }

    byte[] link(TextPosition end) {
        try {
            return finish(end, _ -> false).link();
        } catch (ObjectFormatException e) {
            throw end.error(String.valueOf(e.getMessage()));
        }
    }

    ObjectUnit finish(TextPosition end, Predicate<String> isDefinedBeside) {
        for (String name : attributes.keySet()) {
            if (isDefinedBeside.test(name)) {
                throw end.error("'" + name + "' is defined outside of this text, which cannot change it");
            }
        }
        deferred.forEach(Runnable::run);
        ObjectUnit unit = new ObjectUnit(elfFlags, version);
        sections.values().forEach(contents -> contents.copyTo(unit));
        unit.setLines(lines.table());
        for (Use use : uses) {
            check(use, isDefinedBeside.test(use.relocation.symbol()));
            unit.add(use.relocation);
        }
        for (String label : symbols.labels().keySet()) {
            if (!label.startsWith(Symbols.TEMPORARY_PREFIX)) {
                attributes(label);
            }
        }
        attributes.forEach((name, said) -> addSymbol(unit, name, said, end));
        if (metadata != null) {
            unit.setMetadata(metadata);
        }
        return unit;
    }

    /** The linker refuses the same things, but does not know where they stand. */
    private void check(Use use, boolean isDefinedBeside) {
        String name = use.relocation.symbol();
        RelocationType type = use.relocation.type();
        Attributes said = attributes(name);
        if (symbols.locate(name) == null && !isDefinedBeside) {
            boolean loaderCanSupply = (type.usesOffsetTable() || type == RelocationType.ABS64)
                    && said.visibility == Visibility.DEFAULT
                    && !name.startsWith(Symbols.TEMPORARY_PREFIX);
            if (!loaderCanSupply) {
                throw use.place.error(Symbols.undefined(name));
            }
        }
        if (!type.isPlaceRelative() && (type != RelocationType.ABS64 || use.relocation.section() == Section.TEXT)) {
            throw use.place.error(
                    "the address of '" + name + "' is not known before loading; use @rel32@lo and @rel32@hi");
        }
    }

    private void addSymbol(ObjectUnit unit, String name, Attributes said, TextPosition end) {
        if (symbols.evaluate(new Expression.Reference(name, ""), end).isAbsolute()) {
            return;
        }
        Symbols.Location location = symbols.locate(name);
        if (location == null
                && !symbols.evaluate(new Expression.Reference(name, ""), end)
                        .symbol()
                        .equals(name)) {
            throw end.error("'" + name + "' is another name for something that this text does not define");
        }
        Binding binding = said.binding != null ? said.binding : location == null ? Binding.GLOBAL : Binding.LOCAL;
        unit.add(new ObjectUnit.Symbol(
                name,
                said.type,
                binding,
                said.visibility,
                location == null ? null : location.section(),
                location == null ? 0 : location.offset(),
                said.size));
    }
}
