package wavesmith.cli.offload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.airlift.compress.zstd.ZstdOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.zip.DeflaterOutputStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import wavesmith.cli.io.InputError;

/** The forms of compressed bundles that the installed bundler does not write, and damage to any. */
class DeviceImagesTest {
    private static final byte[] CODE = "the code of a kernel".getBytes(UTF_8);
    private static final byte[] PLAIN = OffloadBundle.write(List.of(
            new OffloadBundle.Entry("host-x86_64-unknown-linux-gnu", new byte[0]),
            new OffloadBundle.Entry("hipv4-amdgcn-amd-amdhsa--gfx90a:xnack+", CODE)));

    private static byte[] compressed(int version, int method) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream stream = method == 0 ? new DeflaterOutputStream(packed) : new ZstdOutputStream(packed)) {
            stream.write(PLAIN);
        }
        ByteBuffer bundle = ByteBuffer.allocate(8 + 8 * version + packed.size()).order(ByteOrder.LITTLE_ENDIAN);
        bundle.put("CCOB".getBytes(UTF_8)).putShort((short) version).putShort((short) method);
        if (version == 2) {
            bundle.putInt(bundle.capacity()).putInt(PLAIN.length);
        } else {
            bundle.putLong(bundle.capacity()).putLong(PLAIN.length);
        }
        return bundle.putLong(0).put(packed.toByteArray()).array();
    }

    @ParameterizedTest
    @CsvSource({"2, 0", "2, 1", "3, 0", "3, 1"})
    void eachVersionAndMethodIsRead(int version, int method) throws IOException {
        List<DeviceImage> images = new DeviceImages("f", compressed(version, method)).forTarget("gfx90a");
        assertThat(images).extracting(DeviceImage::name).containsExactly("f(gfx90a:xnack+)");
        assertThat(images.getFirst().contents()).isEqualTo(CODE);
    }

    @ParameterizedTest
    @CsvSource({"0, 0", "2, 0", "3, 1"})
    void damageIsAnErrorOfTheInput(int version, int method) throws IOException {
        byte[] whole = version == 0 ? PLAIN : compressed(version, method);
        assertThatThrownBy(() -> new DeviceImages("f", Arrays.copyOf(whole, whole.length - 1)))
                .isInstanceOf(InputError.class)
                .hasMessageContaining("cut short");
        for (int at = 0; at < Math.min(whole.length, 200); at++) {
            for (int flipped : new int[] {1, 0x80, 0xff}) {
                byte[] damaged = whole.clone();
                damaged[at] ^= (byte) flipped;
                Throwable problem = catchThrowable(() -> new DeviceImages("f", damaged));
                assertThat(problem == null || problem instanceof InputError)
                        .as("byte %d: %s", at, problem)
                        .isTrue();
            }
        }
    }
}
