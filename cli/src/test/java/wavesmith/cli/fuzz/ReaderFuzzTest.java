package wavesmith.cli.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A quick, seeded slice of what {@code scripts/fuzz-reader} does, without Jazzer's guidance. */
class ReaderFuzzTest {
    private static final int DAMAGED_INPUTS = 300;

    @ParameterizedTest
    @EnumSource(
            names = {"COMPILER", "BITCODE"},
            mode = EnumSource.Mode.EXCLUDE)
    void damagedInputIsAcceptedOrRefusedWithItsPlace(Reader reader) {
        List<byte[]> seeds = new Seeds(Path.of("..")).inputs(reader);
        assertThat(seeds)
                .anyMatch(reader::accepts)
                .anyMatch(seed -> !reader.accepts(Arrays.copyOf(seed, seed.length / 2)));
        SplittableRandom random = new SplittableRandom(1);
        for (int i = 0; i < DAMAGED_INPUTS; i++) {
            byte[] seed = seeds.get(random.nextInt(seeds.size()));
            byte[] input = seed.clone();
            for (int changes = random.nextInt(1, 4); changes > 0 && seed.length > 0; changes--) {
                input[random.nextInt(seed.length)] = seed[random.nextInt(seed.length)];
            }
            assertThatCode(() -> reader.accepts(input))
                    .as(() -> HexFormat.of().formatHex(input))
                    .doesNotThrowAnyException();
        }
    }
}
