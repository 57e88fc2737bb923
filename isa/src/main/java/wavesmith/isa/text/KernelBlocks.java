package wavesmith.isa.text;

import java.util.ArrayList;
import java.util.List;
import wavesmith.isa.Target;
import wavesmith.isa.object.DescriptorText;
import wavesmith.isa.object.KernelDescriptor;
import wavesmith.isa.object.MetadataText;
import wavesmith.isa.object.ObjectUnit.Visibility;
import wavesmith.isa.object.SymbolType;

/** The directives that open a block of lines: a kernel's descriptor, and the metadata. */
final class KernelBlocks {
    private final Target target;
    private final ObjectDraft draft;
    private final Preprocessor lines;

    KernelBlocks(Target target, ObjectDraft draft, Preprocessor lines) {
        this.target = target;
        this.draft = draft;
        this.lines = lines;
    }

    /** Reads what follows {@code .amdhsa_kernel}. Its fields may name symbols that come later. */
    void descriptor(Cursor in) {
        TextPosition place = in.place();
        String kernel = in.name();
        SectionContents contents = draft.current();
        if (contents.size() % KernelDescriptor.SIZE != 0) {
            throw place.error("a kernel descriptor must be aligned to 64 bytes; put '.p2align 6' before it");
        }
        contents.align(KernelDescriptor.SIZE, 1, 0, place);
        draft.symbols.define(kernel + ".kd", place);
        long start = contents.reserve(KernelDescriptor.SIZE, place);
        List<String> block = block(".end_amdhsa_kernel", false, place);
        draft.atEnd(() -> {
            KernelDescriptor descriptor =
                    DescriptorText.parse(target, block, place.line() + 1, text -> evaluate(text, block, place));
            contents.patch(start, descriptor.toBytes(), place);
            int field = KernelDescriptor.ENTRY_OFFSET_POSITION;
            draft.relocate(
                    new Symbols.Location(contents.section, start + field),
                    Long.BYTES,
                    new Symbols.Value(kernel, "rel64", field),
                    place);
            describe(draft.attributes(kernel + ".kd"), draft.attributes(kernel));
        });
    }

    private static void describe(ObjectDraft.Attributes descriptor, ObjectDraft.Attributes kernel) {
        descriptor.type = SymbolType.OBJECT;
        descriptor.size = KernelDescriptor.SIZE;
        descriptor.binding = kernel.binding;
        descriptor.visibility = kernel.visibility;
        // The descriptor holds the distance to the code, so no other object may replace the code.
        kernel.visibility = kernel.visibility == Visibility.DEFAULT ? Visibility.PROTECTED : kernel.visibility;
    }

    private long evaluate(String text, List<String> block, TextPosition opening) {
        int index = 0;
        while (!block.get(index).stripTrailing().endsWith(" " + text)
                && !block.get(index).stripTrailing().endsWith("\t" + text)) {
            if (++index == block.size()) {
                throw new NumberFormatException(text);
            }
        }
        Cursor in = new Cursor(block.get(index), opening.line() + 1 + index, draft.symbols);
        in.reset(block.get(index).lastIndexOf(text));
        long value = in.number(Long.MIN_VALUE, Long.MAX_VALUE);
        in.expectEnd();
        return value;
    }

    /** Reads what follows {@code .amdgpu_metadata}. */
    void metadata(TextPosition place) {
        if (draft.metadata != null) {
            throw place.error("the file already has its metadata");
        }
        List<String> block = block(".end_amdgpu_metadata", true, place);
        draft.metadata = MetadataText.parse(block, place.line() + 1);
    }

    private List<String> block(String closing, boolean keepsComments, TextPosition opening) {
        List<String> block = new ArrayList<>();
        for (String line = lines.nextLine(keepsComments); line != null; line = lines.nextLine(keepsComments)) {
            if (line.strip().startsWith(closing)) {
                return block;
            }
            block.add(line);
        }
        throw opening.error("the block has no " + closing);
    }
}
