package wavesmith.compiler.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.Source;
import wavesmith.testing.LlvmTool;

/** Makes relocatable objects with either compiler, and joins them with LLVM's linker. */
public record Linking(String target, String attributes, Path folder) {
    public byte[] ours(String ir) {
        return Compiler.forTarget(target)
                .withAttributes(attributes)
                .relocatable()
                .verifying()
                .compile(Source.of("test.ll", ir))
                .codeObject();
    }

    public byte[] llvms(String ir) {
        return LlvmTool.LLC.bytes(
                ir.getBytes(UTF_8),
                "-mtriple=amdgcn-amd-amdhsa",
                "-mcpu=" + target,
                "-mattr=" + attributes,
                "-filetype=obj");
    }

    public byte[] link(byte[]... objects) {
        List<String> words = new ArrayList<>(List.of("-shared", "--fatal-warnings", "-o", "-"));
        try {
            for (byte[] object : objects) {
                words.add(
                        Files.write(folder.resolve(words.size() + ".o"), object).toString());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return LlvmTool.LLD.bytes(new byte[0], words.toArray(new String[0]));
    }
}
