package wavesmith.emulator;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Atomics, LDS, apertures and buffers, by what they leave in memory. */
class MemoryTest {
    static Stream<Arguments> cases() {
        return CaseFile.read(MemoryTest.class, "memory.cases");
    }

    @ParameterizedTest(name = "{0}: {2}")
    @MethodSource("cases")
    void leaves(String target, String before, String code, String after) {
        Snippet snippet = new Snippet(target, "v_mov_b32 v1, 0; v_lshlrev_b32 v2, 2, v0;" + code);
        assertThat(snippet.run(4, words(before))).containsExactly(words(after));
    }

    private static int[] words(String text) {
        return Arrays.stream(text.split(" ", -1))
                .mapToInt(word -> Integer.parseUnsignedInt(word, 16))
                .toArray();
    }
}
