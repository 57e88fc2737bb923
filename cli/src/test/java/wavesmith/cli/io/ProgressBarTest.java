package wavesmith.cli.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class ProgressBarTest {
    /** What the screen is sent for four files, each of which prints its number. */
    private static String batch(boolean isTerminal, long millisecondsEach) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        PrintStream screen = new PrintStream(bytes, true, UTF_8);
        AtomicLong now = new AtomicLong();
        ProgressBar bar = new ProgressBar(screen, () -> isTerminal, now::get, 4);
        for (int file = 0; file < 4; file++) {
            int number = file;
            now.addAndGet(millisecondsEach * 1_000_000);
            assertThat(bar.advance(() -> {
                        screen.print(number + "\n");
                        return number;
                    }))
                    .isEqualTo(number);
        }
        return bytes.toString(UTF_8).replace("\r\033[K", "<erase>");
    }

    @Test
    void aLongBatchShowsABarThatMakesWayForReportsAndLeavesNothing() {
        assertThat(batch(true, 800)).isEqualTo("""
            0
            1
            [############............] 2 of 4 files, 2 s left<erase>2
            [##################......] 3 of 4 files, 1 s left<erase>3
            """);
    }

    @Test
    void aShortBatchOrAPipeShowsNone() {
        assertThat(batch(true, 300)).isEqualTo("0\n1\n2\n3\n");
        assertThat(batch(false, 800)).isEqualTo("0\n1\n2\n3\n");
    }
}
