package wavesmith.emulator;

import java.util.Arrays;
import java.util.List;
import wavesmith.isa.Encoder;
import wavesmith.isa.Feature;
import wavesmith.isa.Generation;
import wavesmith.isa.Instruction;
import wavesmith.isa.Target;
import wavesmith.isa.object.Bytes;
import wavesmith.isa.object.KernelDescriptor;
import wavesmith.isa.object.KernelDescriptor.Field;
import wavesmith.isa.object.MetadataNode;
import wavesmith.isa.object.ObjectUnit;
import wavesmith.isa.object.ObjectUnit.Section;
import wavesmith.isa.object.SymbolType;
import wavesmith.isa.text.Assembler;

/**
 * A kernel made of a few lines of assembly, separated by semicolons. It starts with the address of its one
 * buffer in s[2:3] and the work item's number in v0, and has 256 bytes of LDS and 16 of scratch.
 */
public final class Snippet {
    public final KernelDescriptor descriptor = new KernelDescriptor();
    private final Target target;
    private final String body;

    public Snippet(String target, String body) {
        this.target = target(target);
        this.body = body;
        descriptor.set(Field.GROUP_SEGMENT_FIXED_SIZE, 256);
        descriptor.set(Field.PRIVATE_SEGMENT_FIXED_SIZE, 16);
        descriptor.set(Field.ENABLE_PRIVATE_SEGMENT, true);
        descriptor.set(Field.USER_SGPR_KERNARG_SEGMENT_PTR, true);
        descriptor.set(Field.USER_SGPR_COUNT, 2);
        descriptor.set(Field.VGPR_BLOCKS, 64 / this.target.vgprEncodingGranule() - 1);
        descriptor.set(Field.WAVEFRONT_SIZE32, this.target.waveSize() == 32);
        if (this.target.has(Feature.WORKGROUP_PROCESSOR)) {
            descriptor.set(Field.WORKGROUP_PROCESSOR_MODE, true);
        } else {
            descriptor.set(Field.SGPR_BLOCKS, this.target.has(Feature.SGPR_INIT_BUG) ? 11 : 3);
            descriptor.set(Field.ACCUM_OFFSET, 11);
        }
    }

    /** Reads a name such as {@code gfx942}, or {@code gfx1100/64} for another wave size. */
    public static Target target(String name) {
        return name.endsWith("/64") ? Target.named(name.replace("/64", "")).withWaveSize(64) : Target.named(name);
    }

    public static byte[] encode(Target target, String lines) {
        Bytes code = new Bytes();
        int[] words = new int[8];
        for (Instruction instruction : new Assembler(target).assembleInline(lines.replace(';', '\n'))) {
            Arrays.stream(words, 0, new Encoder(target).encode(instruction, words, 0))
                    .forEach(code::putInt);
        }
        return code.toArray();
    }

    public Emulator load() {
        String load = target.generation().atLeast(Generation.GFX11) ? "s_load_b64" : "s_load_dwordx2";
        String wait = target.has(Feature.SPLIT_WAIT_COUNTERS) ? "s_wait_kmcnt 0" : "s_waitcnt lgkmcnt(0)";
        byte[] code = encode(target, load + " s[2:3], s[0:1], 0;" + wait + ";" + body + "; s_endpgm");
        ObjectUnit unit = new ObjectUnit(target, 6);
        unit.align(Section.TEXT, 256);
        unit.contents(Section.TEXT).put(code);
        ObjectUnit.Symbol entry = new ObjectUnit.Symbol(
                "k",
                SymbolType.FUNCTION,
                ObjectUnit.Binding.GLOBAL,
                ObjectUnit.Visibility.PROTECTED,
                Section.TEXT,
                0,
                code.length);
        unit.add(entry);
        unit.addDescriptor(
                Section.READ_ONLY, "k", descriptor, ObjectUnit.Binding.GLOBAL, ObjectUnit.Visibility.PROTECTED);
        unit.setMetadata(metadata());
        return Emulator.load(unit.link());
    }

    /** Runs one workgroup, and returns the buffer. */
    public int[] run(int workItems, int... buffer) {
        load().run(launch(workItems, buffer));
        return buffer;
    }

    public static Launch launch(int workItems, int... buffer) {
        return Launch.of("k").global(workItems).local(workItems).arguments(Argument.buffer(buffer));
    }

    private MetadataNode.Mapping metadata() {
        MetadataNode.Mapping argument = new MetadataNode.Mapping();
        argument.put(".value_kind", "global_buffer");
        argument.put(".offset", 0);
        argument.put(".size", 8);
        MetadataNode.Mapping kernel = new MetadataNode.Mapping();
        kernel.put(".name", "k");
        kernel.put(".symbol", "k.kd");
        kernel.put(".args", new MetadataNode.Sequence(List.of(argument)));
        kernel.put(".kernarg_segment_size", 8);
        kernel.put(".kernarg_segment_align", 8);
        kernel.put(".group_segment_fixed_size", descriptor.get(Field.GROUP_SEGMENT_FIXED_SIZE));
        kernel.put(".private_segment_fixed_size", 16);
        kernel.put(".wavefront_size", target.waveSize());
        kernel.put(".max_flat_workgroup_size", 256);
        kernel.put(".sgpr_count", 32);
        kernel.put(".vgpr_count", 64);
        MetadataNode.Mapping root = new MetadataNode.Mapping();
        root.put("amdhsa.kernels", new MetadataNode.Sequence(List.of(kernel)));
        return root;
    }
}
