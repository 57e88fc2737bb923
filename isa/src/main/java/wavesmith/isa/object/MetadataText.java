package wavesmith.isa.object;

import java.util.List;
import java.util.Map;
import wavesmith.isa.AssemblyException;
import wavesmith.isa.file.Printable;
import wavesmith.isa.object.MetadataNode.Flag;
import wavesmith.isa.object.MetadataNode.Mapping;
import wavesmith.isa.object.MetadataNode.Sequence;
import wavesmith.isa.object.MetadataNode.Text;
import wavesmith.isa.object.MetadataNode.Whole;

/** Metadata as the YAML document of an {@code .amdgpu_metadata} block. */
public final class MetadataText {
    private static final int VALUE_COLUMN = 17;

    private final StringBuilder out;

    private MetadataText(StringBuilder out) {
        this.out = out;
    }

    /** Appends the whole block, with its two directives. */
    public static void print(Mapping metadata, StringBuilder out) {
        out.append("\t.amdgpu_metadata\n---\n");
        new MetadataText(out).node(metadata, 0);
        out.append("...\n\t.end_amdgpu_metadata\n");
    }

    /**
     * Reads the lines between the two directives.
     *
     * @param firstLine the number of the first of them in its file
     * @throws AssemblyException at the first fault
     */
    public static Mapping parse(List<String> lines, int firstLine) {
        return new YamlParser(lines, firstLine).document();
    }

    /** The first entry continues the current line. */
    private void mapping(Mapping mapping, int indent) {
        int padding = 0;
        for (Map.Entry<String, MetadataNode> entry : mapping.entries().entrySet()) {
            out.repeat(' ', padding).append(Printable.line(entry.getKey())).append(':');
            padding = indent;
            if (isBlock(entry.getValue())) {
                out.append('\n').repeat(' ', indent + 2);
            } else {
                out.repeat(' ', Math.max(1, VALUE_COLUMN - 1 - entry.getKey().length()));
            }
            node(entry.getValue(), indent + 2);
        }
    }

    private void sequence(List<MetadataNode> items, int indent) {
        int padding = 0;
        for (MetadataNode item : items) {
            out.repeat(' ', padding).append("- ");
            padding = indent;
            node(item, indent + 2);
        }
    }

    private void node(MetadataNode node, int indent) {
        switch (node) {
            case Mapping mapping when isBlock(mapping) -> mapping(mapping, indent);
            case Sequence sequence when isBlock(sequence) -> sequence(sequence.items(), indent);
            case Mapping _ -> out.append("{}\n");
            case Sequence _ -> out.append("[]\n");
            case Whole(long value) -> out.append(value).append('\n');
            case Flag(boolean value) -> out.append(value).append('\n');
            case Text(String value) -> text(value);
        }
    }

    private static boolean isBlock(MetadataNode node) {
        return (node instanceof Mapping mapping && !mapping.entries().isEmpty())
                || (node instanceof Sequence sequence && !sequence.items().isEmpty());
    }

    private void text(String value) {
        // LLVM's reader types a scalar by its looks even when it is quoted, so such a string needs a tag.
        if (YamlScalars.mayReadAsOtherType(value)) {
            out.append("!str ");
        }
        out.append(YamlScalars.quote(value)).append('\n');
    }
}
