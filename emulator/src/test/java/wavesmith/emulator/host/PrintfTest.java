package wavesmith.emulator.host;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import wavesmith.emulator.Emulator;
import wavesmith.emulator.Launch;
import wavesmith.testing.LlvmTool;

/** Messages against what C's printf makes of them, and one that comes from a kernel in two packets. */
class PrintfTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        [%d]      | 4294967295 | [-1]
        [%lu]     | -1         | [18446744073709551615]
        [%+05d]   | 42         | [+0042]
        [%-5hhd]  | 255        | [-1   ]
        [%#06X]   | 255        | [0X00FF]
        [%5.3d]   | 7          | [  007]
        [%c%%]    | 65         | [A%]
        [%f]      | 0.1        | [0.100000]
        [%08.2f]  | -2.675     | [-0002.67]
        [%.0f]    | 2.5        | [2]
        [%.2e]    | 99999.0    | [1.00e+05]
        [%g]      | 100000.0   | [100000]
        [%g]      | 1.0e6      | [1e+06]
        [%g]      | 0.00012    | [0.00012]
        [%g]      | 0.0        | [0]
        [%05F]    | 1.0e999    | [  INF]
        """)
    void formatsAsCDoes(String format, String argument, String expected) {
        long word = argument.contains(".")
                ? Double.doubleToLongBits(Double.parseDouble(argument))
                : Long.parseLong(argument);
        ByteBuffer message = ByteBuffer.allocate(32).order(ByteOrder.LITTLE_ENDIAN);
        message.put(8, format.getBytes(StandardCharsets.UTF_8)).putLong(8 + (format.length() / 8 + 1) * 8, word);
        assertThat(PrintfMessage.format(message.array())).isEqualTo(expected);
    }

    @Test
    void aKernelPrintsThroughTheHostcallBuffer() throws IOException {
        assertThat(printedBy("hostcall.ll", Launch.of("greet"))).containsExactly("hi 42\n");
    }

    @Test
    void anOpenClKernelPrintsThroughItsBuffer() throws IOException {
        assertThat(printedBy("records.ll", Launch.of("report").global(2)))
                .containsExactly("0: abc 1.0,2.0,3.0 -1,2 0.5 100%\n", "1: abc 1.0,2.0,3.0 -1,2 0.5 100%\n");
    }

    private static List<String> printedBy(String resource, Launch launch) throws IOException {
        String ir;
        try (InputStream in = PrintfTest.class.getResourceAsStream(resource)) {
            ir = new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
        List<String> printed = new ArrayList<>();
        Emulator.load(LlvmTool.compile("gfx1100", ir)).run(launch.output(printed::add));
        return printed;
    }
}
