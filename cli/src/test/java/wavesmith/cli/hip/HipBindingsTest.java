package wavesmith.cli.hip;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static wavesmith.testing.NativeTools.including;
import static wavesmith.testing.NativeTools.rocmFile;
import static wavesmith.testing.NativeTools.run;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds the bindings, and the test double, to AMD's own library and headers. */
class HipBindingsTest {
    private static final String HEADER = "hip/hip_runtime_api.h";

    @TempDir
    Path folder;

    private static String signature(HipFunction function) {
        return function.symbol + (function == HipFunction.ERROR_NAME ? " p(" : " i(") + function.parameters + ")";
    }

    @Test
    void signaturesAndLayoutsAreTheHeaders() {
        List<HipFunction> declared = Arrays.stream(HipFunction.values())
                .filter(function -> function != HipFunction.LAUNCH)
                .toList();
        String list = declared.stream().map(each -> "F(" + each.symbol + ")").collect(joining(" "));
        String probe = folder.resolve("layout").toString();
        run(
                "c++",
                "-std=c++17",
                including(HEADER),
                "-DFUNCTIONS=" + list,
                "src/test/resources/hip/layout.cpp",
                "-o",
                probe);

        List<String> lines = run(probe).lines().toList();
        assertThat(lines.subList(0, lines.size() - 1))
                .isEqualTo(declared.stream().map(HipBindingsTest::signature).toList());
        assertThat(lines.getLast())
                .isEqualTo(
                        "success %d, properties %d, name %d, target %d",
                        HipLibrary.SUCCESS, HipDevice.PROPERTIES_SIZE, HipDevice.NAME_OFFSET, HipDevice.TARGET_OFFSET);
    }

    /** conda-forge has no hip_ext.h, but the library also exports this function under a C++ name, which spells its types. */
    @Test
    void theLaunchTakesWhatTheLibrarySays() {
        String start = HipFunction.LAUNCH.symbol + "(";
        String line = run(
                        "nm",
                        "--dynamic",
                        "--demangle",
                        rocmFile("lib/libamdhip64.so").toString())
                .lines()
                .filter(each -> each.contains(" T " + start))
                .findFirst()
                .orElseThrow();
        String types = line.substring(line.indexOf('(') + 1, line.indexOf(')'));
        Map<String, String> letters = Map.of("unsigned int", "i", "unsigned long", "l");
        assertThat(Arrays.stream(types.split(", "))
                        .map(type -> type.endsWith("*") ? "p" : letters.get(type))
                        .collect(joining("", HipFunction.LAUNCH.symbol + " i(", ")")))
                .isEqualTo(signature(HipFunction.LAUNCH));
    }

    @Test
    void theRealLibraryIsFoundAndAnswers() {
        Path root = rocmFile("lib/libamdhip64.so").getParent().getParent();
        HipLibrary hip = HipLibrary.find(Map.of("ROCM_PATH", root.toString()));
        assertThat(hip.errorName(HipLibrary.SUCCESS)).isEqualTo("hipSuccess (0)");
        assertThat(hip.errorName(100)).isEqualTo("hipErrorNoDevice (100)");
    }

    @Test
    void theDoubleDefinesWhatTheHeadersDeclare() {
        assertThat(run(
                        "cc",
                        "-fsyntax-only",
                        including(HEADER),
                        "-DREAL_HEADERS",
                        "-DLOG=\"\"",
                        "-DTARGET=\"\"",
                        "-DFAILING=\"\"",
                        "-DGPUS=1",
                        "src/test/resources/hip/double.c"))
                .isEmpty();
    }
}
