package wavesmith.cli.cc;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Chooses the clang whose front end is run. */
final class FrontEnds {
    private static final Pattern COMPILER = Pattern.compile("(.*/)?([^/]*clang(\\+\\+)?|hipcc)(-[\\d.]+)?");

    private FrontEnds() {}

    /** Whether the first argument is a compiler, which is how a build calls its launcher. */
    static boolean isCompiler(String word) {
        return !word.startsWith("-") && COMPILER.matcher(word).matches();
    }

    static String find() {
        String named = System.getenv().getOrDefault("WAVESMITH_CLANG", "");
        if (new File(named).getName().startsWith("wavesmith")) {
            throw new IllegalArgumentException("WAVESMITH_CLANG must name clang, not Wavesmith");
        } else if (!named.isEmpty()) {
            return named;
        }
        List<File> places = new ArrayList<>();
        if (System.getenv("HIP_CLANG_PATH") != null) {
            places.add(new File(System.getenv("HIP_CLANG_PATH"), "clang++"));
        }
        places.add(new File(System.getenv().getOrDefault("ROCM_PATH", "/opt/rocm"), "llvm/bin/clang++"));
        for (String name : List.of("clang++-22", "clang++-23", "clang++")) {
            for (String folder : System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1)) {
                places.add(new File(folder, name));
            }
        }
        return places.stream()
                .filter(File::canExecute)
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("no clang++ was found; name one in WAVESMITH_CLANG"))
                .getPath();
    }
}
