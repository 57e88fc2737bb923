package wavesmith.compiler.read.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import wavesmith.compiler.read.build.NameTable;

class PaddedTextTest {
    @Test
    void itsHashIsThatOfANameTable() {
        byte[] bytes = "llvm.amdgcn.größe.workitem.id".getBytes(UTF_8);
        for (int end = 1; end <= bytes.length; end++) {
            assertThat(new PaddedText(bytes).hash(1, end)).isEqualTo(NameTable.hash(bytes, 1, end));
        }
    }
}
