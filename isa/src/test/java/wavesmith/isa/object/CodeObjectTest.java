package wavesmith.isa.object;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import wavesmith.isa.Target;
import wavesmith.isa.object.KernelDescriptor.Field;
import wavesmith.isa.object.KernelMetadata.Argument;
import wavesmith.isa.object.ObjectUnit.Binding;
import wavesmith.isa.object.ObjectUnit.Relocation;
import wavesmith.isa.object.ObjectUnit.Section;
import wavesmith.isa.object.ObjectUnit.Symbol;
import wavesmith.isa.object.ObjectUnit.Visibility;
import wavesmith.testing.LlvmTool;

class CodeObjectTest {
    private static final Target TARGET = Target.named("gfx942");
    private static final long BASE = 0x7f00_0000_0000L;
    private static final int S_ENDPGM = 0xbf810000;
    private static final String METADATA = """
        amdhsa.version: [1, 2]
        amdhsa.kernels:
          - { .name: k, .symbol: k.kd, .kernarg_segment_size: 8, .kernarg_segment_align: 8,
              .group_segment_fixed_size: 0, .private_segment_fixed_size: 0, .wavefront_size: 64,
              .max_flat_workgroup_size: 64, .sgpr_count: 8, .vgpr_count: 1,
              .args: [{ .offset: 0, .size: 8, .value_kind: global_buffer }] }
        """;

    /** A kernel, and data that refers to a local, an exported and a missing symbol. */
    private static ObjectUnit unit() {
        ObjectUnit unit = new ObjectUnit(TARGET, 6);
        unit.alignText(256, 0);
        unit.contents(Section.TEXT).putInt(S_ENDPGM);
        unit.appendZeros(Section.TEXT, 12);
        unit.add(new Symbol("k", SymbolType.FUNCTION, Binding.GLOBAL, Visibility.PROTECTED, Section.TEXT, 0, 16));
        unit.add(new Relocation(Section.TEXT, 4, RelocationType.REL32_LO, "local", 4));
        unit.add(new Relocation(Section.TEXT, 8, RelocationType.GOTPCREL32_LO, "shared", 0));
        unit.add(new Relocation(Section.TEXT, 12, RelocationType.REL32_HI, "k.kd", 0));
        unit.align(Section.READ_ONLY, 64);
        KernelDescriptor descriptor = KernelDescriptor.defaults(TARGET);
        descriptor.grant(TARGET, 1, 8);
        unit.addDescriptor(Section.READ_ONLY, "k", descriptor, Binding.GLOBAL, Visibility.DEFAULT);
        unit.align(Section.DATA, 8);
        unit.appendZeros(Section.DATA, 24);
        unit.add(new Symbol("local", SymbolType.OBJECT, Binding.LOCAL, Visibility.DEFAULT, Section.DATA, 0, 24));
        unit.add(new Relocation(Section.DATA, 0, RelocationType.ABS64, "local", 16));
        unit.add(new Relocation(Section.DATA, 8, RelocationType.ABS64, "shared", -1));
        unit.add(new Relocation(Section.DATA, 16, RelocationType.ABS64, "optional", 0));
        unit.align(Section.ZEROED, 32);
        unit.appendZeros(Section.ZEROED, 5000);
        unit.add(new Symbol("shared", SymbolType.OBJECT, Binding.GLOBAL, Visibility.DEFAULT, Section.ZEROED, 0, 5000));
        unit.add(new Symbol("optional", SymbolType.NONE, Binding.WEAK, Visibility.DEFAULT, null, 0, 0));
        unit.setMetadata(MetadataText.parse(METADATA.lines().toList(), 1));
        return unit;
    }

    private static int address(CodeObject object, String name) {
        return (int) requireNonNull(object.symbol(name)).address();
    }

    private static ByteBuffer image(CodeObject object) {
        return ByteBuffer.wrap(object.load(BASE)).order(ByteOrder.LITTLE_ENDIAN);
    }

    @Test
    void loadedImageHasEveryAddressInPlace() {
        CodeObject object = CodeObject.read(unit().link());
        ByteBuffer image = image(object);
        int code = address(object, "k");
        int local = address(object, "local");
        int shared = address(object, "shared");

        assertThat(requireNonNull(object.kernel("k")).entryAddress()).isEqualTo(code);
        assertThat(code % 256).isZero();
        assertThat(image.getInt(code)).isEqualTo(S_ENDPGM);
        assertThat(code + image.getInt(code + 4)).isEqualTo(local);
        assertThat(image.getLong(code + 8 + image.getInt(code + 8))).isEqualTo(BASE + shared);
        assertThat(image.getInt(code + 12)).isEqualTo(-1);
        assertThat(image.getLong(local)).isEqualTo(BASE + local + 16);
        assertThat(image.getLong(local + 8)).isEqualTo(BASE + shared - 1);
        assertThat(image.getLong(local + 16)).isZero();
        assertThat(object.bytes(shared, 5000)).containsOnly(0);
    }

    @Test
    void linksToTheImageThatLldMakes() {
        CodeObject theirs = CodeObject.read(LlvmTool.assemble("gfx942", """
            .amdhsa_code_object_version 6
            .globl k
            .p2align 8
            .type k,@function
            k: s_endpgm
            .long local@rel32@lo+4, shared@gotpcrel32@lo, -1
            .size k, 16
            .rodata
            .p2align 6
            .amdhsa_kernel k
            .amdhsa_next_free_vgpr 1
            .amdhsa_next_free_sgpr 2
            .amdhsa_accum_offset 4
            .end_amdhsa_kernel
            .data
            .p2align 3
            .weak optional
            local: .quad local+16, shared-1, optional
            .bss
            .p2align 5
            .globl shared
            shared: .zero 5000
            .amdgpu_metadata
            %s.end_amdgpu_metadata
            """.formatted(METADATA)));
        CodeObject ours = CodeObject.read(unit().link());

        int start = address(ours, "k.kd");
        int end = address(ours, "k") + 16;
        int data = address(ours, "local");
        assertThat(ours.flags()).isEqualTo(theirs.flags());
        assertThat(ours.kernels()).isEqualTo(theirs.kernels());
        assertThat(image(ours).slice(start, end - start))
                .isEqualTo(image(theirs).slice(start, end - start));
        assertThat(image(ours).position(data)).isEqualTo(image(theirs).position(data));
    }

    @Test
    void hashTablesLeadToEverySymbol() {
        ObjectUnit unit = unit();
        for (int i = 0; i < 70; i++) {
            unit.add(new Symbol(
                    "a_long_name_" + i, SymbolType.OBJECT, Binding.GLOBAL, Visibility.DEFAULT, Section.DATA, 0, 0));
        }
        String listing = LlvmTool.READELF.text(unit.link(), "--hash-symbols", "-");
        for (int i = 0; i < 70; i++) {
            assertThat(listing.split(" a_long_name_" + i + "\n", -1)).hasSize(3);
        }
    }

    @Test
    void readsWhatLlvmWrites() {
        CodeObject object = CodeObject.read(LlvmTool.compile("gfx1100", """
            @tile = addrspace(3) global [12 x i32] poison
            define amdgpu_kernel void @fill(i8 %value, ptr addrspace(3) align 16 %extra) "amdgpu-no-implicitarg-ptr" {
              store volatile i8 %value, ptr addrspace(3) @tile
              ret void
            }
            """));
        CodeObject.Kernel kernel = object.kernels().getFirst();

        assertThat(object.machine()).isEqualTo(Target.named("gfx1100").elfMachine());
        assertThat(kernel.entryAddress()).isEqualTo(address(object, "fill"));
        assertThat(kernel.descriptor().get(Field.GROUP_SEGMENT_FIXED_SIZE)).isEqualTo(48);
        assertThat(kernel.descriptor().has(Field.WAVEFRONT_SIZE32)).isTrue();
        assertThat(kernel.metadata().arguments())
                .extracting(Argument::valueKind, Argument::offset, Argument::size, Argument::pointeeAlignment)
                .containsExactly(tuple("by_value", 0, 1, 1), tuple("dynamic_shared_pointer", 4, 4, 16));
    }

    @Test
    void refusesADistanceToAnUndefinedSymbol() {
        ObjectUnit unit = unit();
        unit.add(new Relocation(Section.TEXT, 4, RelocationType.REL32_LO, "absent", 0));
        assertThatThrownBy(unit::link).hasMessage("'absent' is used but not defined");
    }

    @Test
    void leavesAnUndefinedAddressToTheLoader() {
        ObjectUnit unit = unit();
        unit.add(new Relocation(Section.DATA, 0, RelocationType.ABS64, "absent", 0));
        CodeObject object = CodeObject.read(unit.link());
        assertThatThrownBy(() -> object.load(BASE)).hasMessageContaining("uses 'absent' but does not define it");
    }

    @ParameterizedTest
    @CsvSource({
        "0, 0, does not start as an ELF file",
        "18, 62, not for an AMD GPU",
        "7, 65, not for the amdhsa system",
        "16, 2, ELF type 2 is not",
        "8, 0, version 2 is not supported",
        "44, 1, the section header table"
    })
    void namesWhatIsWrongWithAHeader(int offset, byte value, String cause) {
        byte[] file = unit().link();
        file[offset] = value;
        assertThatThrownBy(() -> CodeObject.read(file))
                .isInstanceOf(ObjectFormatException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void refusesMoreCodeThanTheFileHolds() {
        ObjectUnit unit = unit();
        unit.appendZeros(Section.ZEROED, 1 << 20);
        ByteBuffer file = ByteBuffer.wrap(unit.link()).order(ByteOrder.LITTLE_ENDIAN);
        for (int index = 0; index < file.getChar(60); index++) {
            int header = (int) file.getLong(40) + index * Elf.SECTION_HEADER_SIZE;
            if (file.getInt(header + 4) == Elf.SHT_NOBITS) {
                file.putLong(header + 8, Elf.SHF_ALLOC | Elf.SHF_EXECUTE);
            }
        }
        assertThatThrownBy(() -> CodeObject.read(file.array()))
                .hasMessage("the code sections are larger than the file");
    }

    @Test
    void damagedFilesFailOnlyWithFormatErrors() {
        byte[] whole = unit().link();
        Random random = new Random(1);
        int refused = 0;
        for (int round = 0; round < 5000; round++) {
            byte[] file = Arrays.copyOf(whole, round % 10 == 0 ? 1 + random.nextInt(whole.length) : whole.length);
            file[random.nextInt(file.length)] = (byte) random.nextInt();
            try {
                CodeObject object = CodeObject.read(file);
                assertThat(object.kernels()).hasSizeLessThan(2);
                if (object.imageSize() < 1 << 20) {
                    object.load(BASE);
                }
            } catch (ObjectFormatException e) {
                refused++;
            }
        }
        assertThat(refused).isGreaterThan(500);
    }
}
