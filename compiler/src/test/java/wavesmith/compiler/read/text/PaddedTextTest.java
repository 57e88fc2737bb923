package wavesmith.compiler.read.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import wavesmith.compiler.read.build.NameTable;

class PaddedTextTest {
    @Test
    void aWordAtATimeEndsANameWhereAByteAtATimeDoes() {
        for (int at = 0; at < Long.BYTES; at++) {
            for (int character = 0; character < 256; character++) {
                byte[] bytes = "aZ0_$.-9".getBytes(UTF_8);
                bytes[at] = (byte) character;
                assertThat(PaddedText.nameBytes(new PaddedText(bytes).word(0)))
                        .isEqualTo(PaddedText.isInName(bytes[at]) ? Long.BYTES : at);
            }
        }
    }

    @Test
    void itsHashIsThatOfANameTable() {
        byte[] bytes = "llvm.amdgcn.größe.workitem.id".getBytes(UTF_8);
        for (int end = 1; end <= bytes.length; end++) {
            assertThat(new PaddedText(bytes).hash(1, end)).isEqualTo(NameTable.hash(bytes, 1, end));
        }
    }
}
