package wavesmith.isa.object;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import wavesmith.isa.AssemblyException;
import wavesmith.isa.Target;
import wavesmith.isa.object.KernelDescriptor.Field;
import wavesmith.testing.LlvmTool;

class DescriptorTextTest {
    private static final int BLOCKS = 30;

    @ParameterizedTest
    @ValueSource(strings = {"gfx900", "gfx90a", "gfx942", "gfx1030", "gfx1100", "gfx1201"})
    void llvmAndTheParserReadEachFieldAsItWasPrinted(String name) {
        Target target = Target.named(name);
        Random random = new Random(name.hashCode());
        List<KernelDescriptor> descriptors = new ArrayList<>();
        StringBuilder all = new StringBuilder();
        for (int i = 0; i < BLOCKS; i++) {
            descriptors.add(randomDescriptor(target, random));
            StringBuilder text = new StringBuilder();
            DescriptorText.print(target, "k" + i, descriptors.get(i), text);
            List<String> lines = text.toString().lines().toList();
            assertThat(DescriptorText.parse(target, lines.subList(1, lines.size() - 1), 1, Long::parseLong))
                    .isEqualTo(descriptors.get(i));
            all.append(".p2align 8\nk").append(i).append(":\n").append(text);
        }
        CodeObject object = CodeObject.read(LlvmTool.assemble(name, all.toString()));
        for (int i = 0; i < BLOCKS; i++) {
            assertThat(descriptor(object, "k" + i)).isEqualTo(descriptors.get(i));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"gfx900", "gfx942", "gfx1100", "gfx1201"})
    void defaultsAreLlvms(String name) {
        String block = ".amdhsa_next_free_vgpr 9\n.amdhsa_next_free_sgpr 11\n.amdhsa_user_sgpr_queue_ptr 1\n"
                + (name.equals("gfx942") ? ".amdhsa_accum_offset 8\n" : "");
        byte[] file = LlvmTool.assemble(name, "k:\n.amdhsa_kernel k\n" + block + ".end_amdhsa_kernel\n");
        assertThat(DescriptorText.parse(Target.named(name), block.lines().toList(), 1, Long::parseLong))
                .isEqualTo(descriptor(CodeObject.read(file), "k"));
    }

    /** In these tests each descriptor stands where its kernel starts, so that its entry offset is zero. */
    private static KernelDescriptor descriptor(CodeObject object, String kernel) {
        return KernelDescriptor.from(object.bytes(object.symbol(kernel + ".kd").address(), KernelDescriptor.SIZE));
    }

    private static KernelDescriptor randomDescriptor(Target target, Random random) {
        KernelDescriptor descriptor = new KernelDescriptor();
        for (Field field : Field.values()) {
            if (field.existsOn(target) && field != Field.SHARED_VGPR_COUNT) {
                descriptor.set(field, (int) random.nextLong(field.largest(target) + 1));
            }
        }
        descriptor.set(Field.WAVEFRONT_SIZE32, target.waveSize() == 32);
        descriptor.set(Field.KERNARG_SIZE, 4096 + random.nextInt(4096));
        descriptor.set(
                Field.USER_SGPR_KERNARG_PRELOAD_LENGTH, descriptor.get(Field.USER_SGPR_KERNARG_PRELOAD_LENGTH) % 2);
        descriptor.set(Field.USER_SGPR_COUNT, descriptor.filledUserSgprs());
        int vgprs = 1 + random.nextInt(target.addressableVgprs());
        descriptor.grant(target, vgprs, random.nextInt(16, target.addressableSgprs() + 1) + target.extraSgprs());
        if (Field.ACCUM_OFFSET.existsOn(target)) {
            descriptor.set(Field.ACCUM_OFFSET, random.nextInt(vgprs) / 4);
        }
        return descriptor;
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                ".amdhsa_tg_split 1                | a descriptor for gfx1100 has no '.amdhsa_tg_split'",
                ".amdhsa_next_free_vgpr 2          | .amdhsa_next_free_vgpr is given twice",
                ".amdhsa_ieee_mode 2               | .amdhsa_ieee_mode must be from 0 to 1",
                ".amdhsa_next_free_sgpr many       | .amdhsa_next_free_sgpr needs a number",
                ".amdhsa_next_free_sgpr 107        | .amdhsa_next_free_sgpr must be from 0 to 106"
            })
    void namesTheFaultyLine(String line, String cause) {
        List<String> lines = List.of(".amdhsa_next_free_vgpr 1", line);
        assertThatExceptionOfType(AssemblyException.class)
                .isThrownBy(() -> DescriptorText.parse(Target.named("gfx1100"), lines, 1, Long::parseLong))
                .withMessage(cause)
                .extracting(AssemblyException::line)
                .isEqualTo(2);
    }
}
