package wavesmith.generator.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableCompilerTest {
    private static List<Row> read(String row) {
        return TableReader.read("t", List.of("format vop2", "v_first b32=b32 - - 0x01 - - -", row));
    }

    @Test
    void aFamilyCountsUpInEverySetThatHasIt() {
        Row second = read("v_{a,b} b32=b32 - - 0x10@906-908;0x20@950 - 0x30 - clamp@906,1150")
                .getLast();
        assertThat(second.name()).isEqualTo("v_b");
        assertThat(Row.SETS.stream().filter(set -> second.numbers().get(Row.SETS.indexOf(set)) != Row.ABSENT))
                .containsExactly("906", "908", "950", "1100", "1150", "1170");
        assertThat(second.numbers())
                .filteredOn(number -> number != Row.ABSENT)
                .containsExactly(0x11, 0x11, 0x21, 0x31, 0x31, 0x31);
        assertThat(second.traitsIn(Row.SETS.indexOf("1150"))).containsExactly("clamp");
        assertThat(second.traitsIn(Row.SETS.indexOf("1100"))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        v_first b32=b32 - - 0x02 - - -           | v_first is defined twice
        v_a b32=b32 - - 0x01@942 - - -           | v_a has the number of v_first on gfx942
        v_a b32=b33 - - 0x02 - - -               | malformed operand 'b33'
        v_a b32=b32 - - 0x02@941 - - -           | unknown instruction set '941'
        v_a b32=b32 - - 0x02 - - - swaps:v_b     | there is no instruction v_b to swap with
        v_a b32=b32 - - 0x02 - - - colour:red    | unknown trait 'colour:red'
        """)
    void aFaultyRowFailsTheBuildWithItsLine(String row, String cause) {
        assertThatThrownBy(() -> new TableCompiler(read(row)).dataSource()).hasMessage("t:3: " + cause);
    }
}
