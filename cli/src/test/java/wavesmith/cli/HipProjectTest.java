package wavesmith.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static wavesmith.cli.Invocation.EXAMPLES;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import wavesmith.testing.LlvmTool;
import wavesmith.testing.NativeTools;

/** Builds the example project with CMake, Ninja and ccache, against HIP's real headers and runtime. */
class HipProjectTest {
    @TempDir
    Path folder;

    private String run(String... command) {
        List<String> words = new ArrayList<>(List.of(
                "env",
                "--chdir=" + folder,
                "ROCM_PATH=" + folder.resolve("rocm"),
                "WAVESMITH_CLANG=" + LlvmTool.CLANG.require(),
                "CCACHE_DIR=" + folder.resolve("cache"),
                "CCACHE_SLOPPINESS=include_file_mtime,include_file_ctime",
                "CCACHE_COMPILERCHECK=%compiler% --version"));
        words.addAll(List.of(command));
        return NativeTools.run(words);
    }

    /** The headers and the runtime come from different packages, and clang wants them in one folder with their version. */
    private Path assembleRocm() throws IOException {
        Path rocm = folder.resolve("rocm");
        Path libraries = NativeTools.rocmFile("lib/libamdhip64.so").getParent();
        Files.writeString(
                Files.createDirectories(rocm.resolve("share/hip")).resolve("version"),
                "HIP_VERSION_MAJOR=6\nHIP_VERSION_MINOR=3\nHIP_VERSION_PATCH=0\n");
        Files.createSymbolicLink(rocm.resolve("include"), Path.of(LlvmTool.variable("ROCM_PATH"), "include"));
        Files.createSymbolicLink(rocm.resolve("lib"), libraries);
        return libraries.getParent();
    }

    private Path writeCompiler() throws IOException {
        Path script = Files.writeString(folder.resolve("wavesmith-cc"), """
            #!/bin/sh
            exec '%s/bin/java' -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -cp '%s' wavesmith.cli.Main cc "$@"
            """.formatted(
                        System.getProperty("java.home"), System.getProperty("java.class.path")));
        return Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwx------"));
    }

    @Test
    void itsKernelsRunFromTheLinkedProgram() throws IOException {
        LlvmTool.variable("HIP_DEVICE_LIB_PATH");
        Stream.of("cmake", "ninja", "ccache").forEach(tool -> NativeTools.run(tool, "--version"));
        run("cp", "-R", EXAMPLES.resolve("hip/project") + "/.", ".");
        run(
                "cmake",
                "-GNinja",
                "-Bbuild",
                "-DCMAKE_HIP_COMPILER=" + writeCompiler(),
                "-DCMAKE_HIP_COMPILER_LAUNCHER=ccache",
                "-DCMAKE_HIP_ARCHITECTURES=gfx1100",
                "-DCMAKE_BUILD_TYPE=Release",
                "-DCMAKE_PREFIX_PATH=" + assembleRocm(),
                // The runtime wants a newer C++ library than the system's.
                "-DCMAKE_HIP_FLAGS=-Wl,--allow-shlib-undefined");
        run("ninja", "-Cbuild");
        assertThat(run("ninja", "-Cbuild", "-tdeps")).contains("kernels.h");

        run("ninja", "-Cbuild", "clean");
        run("ninja", "-Cbuild");
        assertThat(run("ccache", "--print-stats")).contains("direct_cache_hit\t3\n");

        Invocation result = Invocation.in(folder, "run", "--strict", "histogram.json");
        assertThat(result.err()).isEmpty();
        assertThat(result.out()).contains("scale: ok", "count: ok");
        assertThat(Invocation.in(folder, "check", "build/histogram", "build/libkernels.a"))
                .isEqualTo(new Invocation(0, "", ""));
    }
}
