package wavesmith.isa.object;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import wavesmith.isa.AssemblyException;
import wavesmith.isa.object.MetadataNode.Flag;
import wavesmith.isa.object.MetadataNode.Mapping;
import wavesmith.isa.object.MetadataNode.Sequence;
import wavesmith.isa.object.MetadataNode.Text;
import wavesmith.isa.object.MetadataNode.Whole;
import wavesmith.testing.LlvmTool;

class MetadataTest {
    @Provide
    Arbitrary<Mapping> trees() {
        return mappings(3);
    }

    private static Arbitrary<Mapping> mappings(int depth) {
        return Arbitraries.maps(Arbitraries.strings().alpha().ofMinLength(1).ofMaxLength(20), nodes(depth - 1))
                .ofMaxSize(depth == 3 ? 20 : 3)
                .map(entries -> new Mapping(new TreeMap<>(entries)));
    }

    private static Arbitrary<MetadataNode> nodes(int depth) {
        Arbitrary<MetadataNode> scalars = Arbitraries.oneOf(
                Arbitraries.longs().between(-(1L << 56), 1L << 56).map(Whole::new),
                Arbitraries.of(true, false).map(Flag::new),
                Arbitraries.strings().ascii().ofMaxLength(300).map(Text::new));
        return depth == 0
                ? scalars
                : Arbitraries.oneOf(
                        scalars,
                        mappings(depth),
                        nodes(depth - 1).list().ofMaxSize(18).map(Sequence::new));
    }

    @Test
    void packedMappingsAreTheTreesThatTheyStandFor() {
        PackedMappings packed = new PackedMappings();
        List<MetadataNode> plain = new ArrayList<>();
        for (int i = 0; i < 40; i++) {
            Mapping mapping = new Mapping();
            plain.add(mapping);
            packed.start();
            if (i % 3 != 0) {
                mapping.put(".flag", true);
                mapping.put(".name", "é".repeat(i));
                mapping.put(".size", 1L << i);
                packed.putTrue(new PackedMappings.PackedKey(".flag"));
                packed.put(new PackedMappings.PackedKey(".name"), "é".repeat(i));
                packed.put(new PackedMappings.PackedKey(".size"), 1L << i);
            }
        }
        Bytes expected = new Bytes();
        Bytes actual = new Bytes();
        MessagePack.encode(new Sequence(plain), expected);
        MessagePack.encode(new Sequence(packed), actual);
        assertThat(actual.toArray()).isEqualTo(expected.toArray());
        assertThat(List.copyOf(packed)).isEqualTo(plain);
    }

    @Property(tries = 100, seed = "1")
    void bothFormsKeepEveryTree(@ForAll("trees") Mapping tree) {
        Bytes packed = new Bytes();
        MessagePack.encode(tree, packed);
        assertThat(MessagePack.decode(packed.toArray())).isEqualTo(tree);
        assertThat(MetadataText.parse(inside(text(tree)), 1)).isEqualTo(tree);
    }

    private static String text(Mapping tree) {
        StringBuilder text = new StringBuilder();
        MetadataText.print(tree, text);
        return text.toString();
    }

    private static List<String> inside(String assembly) {
        return assembly.lines()
                .dropWhile(line -> !line.strip().equals(".amdgpu_metadata"))
                .skip(1)
                .takeWhile(line -> !line.strip().equals(".end_amdgpu_metadata"))
                .toList();
    }

    @Test
    void llvmReadsAwkwardStringsBackUnchanged() {
        Mapping tree = new Mapping();
        tree.put("amdhsa.version", Sequence.of(1, 2));
        tree.put("amdhsa.kernels", new Sequence(List.of()));
        tree.put(
                "amdhsa.printf",
                new Sequence(Stream.of("1:4:%d; // #\\n", "n", "true", "12", "1e5", "inf", "it's \"so\"", "a\nb", "é")
                        .<MetadataNode>map(Text::new)
                        .toList()));
        assertThat(CodeObject.read(LlvmTool.assemble("gfx1100", text(tree))).metadata())
                .isEqualTo(tree);
    }

    @Test
    void llvmsTextAndNoteGiveTheSameTree() {
        String ir = "define amdgpu_kernel void @on(i32 %n, ptr %y, <3 x i8> %\"a: b\") { ret void }";
        assertThat(MetadataText.parse(inside(LlvmTool.compileToAssembly("gfx942", ir)), 1))
                .isEqualTo(CodeObject.read(LlvmTool.compile("gfx942", ir)).metadata());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "a: 1~a: 2        | 1 | 1 | given twice",
                "a: 1~  b: 2      | 1 | 3 | indentation",
                "a: 'open         | 0 | 9 | does not end",
                "a: [1, 2~b: 3    | 1 | 1 | expected ',' or ']'",
                "a:~b: 1          | 1 | 1 | expected a value",
                "a: 1~b           | 1 | 2 | expected 'key: value'",
                "- 1              | 0 | 1 | must be a map"
            })
    void locatesFaults(String lines, int line, int column, String cause) {
        assertThatExceptionOfType(AssemblyException.class)
                .isThrownBy(() -> MetadataText.parse(List.of(lines.split("~", -1)), 1))
                .withMessageContaining(cause)
                .extracting(AssemblyException::line, AssemblyException::column)
                .containsExactly(line + 1, column);
    }
}
