package wavesmith.isa.object;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import wavesmith.isa.Target;
import wavesmith.isa.object.ObjectUnit.Section;
import wavesmith.isa.text.Assembler;
import wavesmith.testing.LlvmTool;

class LineTableTest {
    private static final Target TARGET = Target.parse("gfx1100");

    private static final String ASSEMBLY = """
        .file "ignored.s"
        .file 1 "/src" "a.cl"
        .file 2 "/src" "/usr/include/b.h"
        .loc 1 10 3 prologue_end
        s_nop 0
        s_nop 0
        .loc 2 70000 0 is_stmt 0
        s_nop 0
        .loc 1 0 0
        s_nop 0
        .loc 1 9
        s_endpgm
        """;

    private static void assertHasTheLinesOfTheAssembly(byte[] file) {
        CodeObject object = CodeObject.read(file);
        LineTable table = object.lines();
        long start = object.codeRanges().getFirst().address();
        assertThat(List.of(-4, 0, 4, 8, 12, 16, 20).stream().map(at -> String.valueOf(table.at(start + at))))
                .containsExactly(
                        "null",
                        "/src/a.cl:10:3",
                        "/src/a.cl:10:3",
                        "/usr/include/b.h:70000",
                        "null",
                        "/src/a.cl:9",
                        "null");
    }

    private static byte[] assembleWithLlvm(String options) {
        String all = "-triple=amdgcn-amd-amdhsa -mcpu=gfx1100 -filetype=obj " + options;
        return LlvmTool.link(LlvmTool.MC.bytes(ASSEMBLY.getBytes(UTF_8), all.split(" ", -1)));
    }

    @Test
    void theAssemblerMakesOneFromItsDirectives() {
        assertHasTheLinesOfTheAssembly(new Assembler(TARGET).assemble(ASSEMBLY));
        assertThatThrownBy(() -> new Assembler(TARGET).assemble(".loc 3 1 1\n"))
                .hasMessageContaining("no .file directive has given the number 3");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-dwarf-version=2", "-dwarf-version=4", "-dwarf-version=5", "-dwarf-version=5 -dwarf64"})
    void readsThoseOfLlvm(String options) {
        assertHasTheLinesOfTheAssembly(assembleWithLlvm(options));
    }

    @Test
    void everyRowIsReadAsItWasWritten() {
        Random random = new Random(1);
        ObjectUnit unit = new ObjectUnit(TARGET, 6);
        int address = 0;
        for (int row = 0; row < 3000; row++) {
            int line = random.nextInt(8) == 0 ? 1 + random.nextInt(Integer.MAX_VALUE) : 1 + random.nextInt(20);
            SourceLine source = new SourceLine("é" + random.nextInt(200), line, random.nextInt(300));
            unit.lines().add(address, random.nextInt(10) == 0 ? null : source);
            address += 4 * (1 + random.nextInt(random.nextBoolean() ? 20 : 300));
        }
        unit.appendZeros(Section.TEXT, address);
        CodeObject object = CodeObject.read(unit.link());
        LineTable read = object.lines();
        for (int at = 0; at < address; at += 4) {
            assertThat(read.at(object.codeRanges().getFirst().address() + at))
                    .isEqualTo(unit.lines().at(at));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 5})
    void damageLosesLinesAndNothingElse(int version) {
        Map<String, byte[]> whole =
                CodeObject.read(assembleWithLlvm("-dwarf-version=" + version)).lineSections();
        byte[] program = whole.getOrDefault(".debug_line", new byte[0]);
        Random random = new Random(version);
        int emptied = 0;
        for (int attempt = 0; attempt < 20_000; attempt++) {
            byte[] damaged = Arrays.copyOf(program, attempt < program.length ? attempt : program.length);
            for (int left = damaged.length == 0 ? 0 : random.nextInt(4); left > 0; left--) {
                damaged[random.nextInt(damaged.length)] =
                        (byte) (random.nextBoolean() ? random.nextInt() : -random.nextInt(2));
            }
            Map<String, byte[]> sections = new HashMap<>(whole);
            sections.put(".debug_line", damaged);
            LineTable table = new LineProgramReader(sections).read();
            for (int row = 1; row < table.size(); row++) {
                assertThat(table.address(row)).isGreaterThan(table.address(row - 1));
            }
            emptied += table.size() == 0 ? 1 : 0;
        }
        assertThat(emptied).isBetween(1000, 19_000);
    }
}
