package wavesmith.cli.cc;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import wavesmith.cli.llc.TuningFlags;
import wavesmith.compiler.Compiler;

/** Reads the flags of the device's jobs, and refuses with an {@link IllegalArgumentException} those that cannot be honoured. */
final class DeviceFlags {
    /** These act through LLVM's passes, so leaving those out would drop them without a word. */
    private static final List<String> NEED_LLVM = List.of(
            "-fsanitize=",
            "-fsanitize-coverage",
            "-fpass-plugin=",
            "-fprofile-instrument=",
            "-finstrument-function",
            "-fembed-bitcode");

    /** LLVM's flags that the driver adds itself, that only ask for remarks, or that are for the host's back end. */
    private static final List<String> IMPLIED = List.of(
            "amdgpu-internalize-symbols",
            "amdhsa-code-object-version",
            "avail-extern-",
            "force-import-all",
            "pass-remarks",
            "x86-",
            "aarch64-");

    private static final Set<String> LINKER_SWITCHES = Set.of(
            "--no-undefined",
            "-shared",
            "--whole-archive",
            "--no-whole-archive",
            "-save-temps",
            "--gc-sections",
            "-O1",
            "-O2",
            "-O3");
    private static final Set<String> LINKER_OPTIONS = Set.of("-flavor", "-m", "-o");
    private static final String FOR_LLVM = "-plugin-opt=";
    private static final String FEATURES = FOR_LLVM + "-mattr=";

    private DeviceFlags() {}

    static void check(Job job) {
        if (job.isDeviceLink()) {
            linkedFiles(job);
            compilerFor(job);
            return;
        }
        String triple = job.value("-triple");
        if (job.has("-fopenmp-is-target-device")) {
            throw new IllegalArgumentException("OpenMP offloading is not supported; 'wavesmith cc' compiles HIP");
        } else if (!triple.startsWith("amdg")) {
            throw new IllegalArgumentException(
                    "device code for " + triple + " is not supported; name an AMD GPU, as in --offload-arch=gfx1100");
        } else if (job.isFrontEnd() && !job.has("-fcuda-is-device")) {
            throw new IllegalArgumentException(job.input() + " is not HIP; give its IR to 'wavesmith compile'");
        }
        for (String word : job.words()) {
            if (NEED_LLVM.stream().anyMatch(word::startsWith)) {
                throw new IllegalArgumentException(
                        word + " is not supported in device code; keep it to the host with -Xarch_host");
            }
        }
        job.values("-mllvm").forEach(DeviceFlags::checkForLlvm);
        compilerFor(job);
    }

    private static void checkForLlvm(String flag) {
        String name = flag.substring(flag.startsWith("--") ? 2 : 1).split("=", 2)[0];
        if (flag.startsWith("-")
                && !TuningFlags.includes(name)
                && IMPLIED.stream().noneMatch(name::startsWith)) {
            throw new IllegalArgumentException("-mllvm " + flag
                    + " is not supported in device code; only flags that tune LLVM's own passes are ignored");
        }
    }

    static List<String> linkedFiles(Job link) {
        List<String> files = new ArrayList<>();
        for (Iterator<String> rest = link.words().listIterator(1); rest.hasNext(); ) {
            String word = rest.next();
            if (LINKER_OPTIONS.contains(word)) {
                rest.next();
            } else if (!word.startsWith("-")) {
                files.add(word);
            } else if (word.startsWith(FOR_LLVM + "-") && !word.startsWith(FEATURES)) {
                checkForLlvm(word.substring(FOR_LLVM.length()));
            } else if (!LINKER_SWITCHES.contains(word)
                    && Stream.of(FOR_LLVM, "--lto-", "-L").noneMatch(word::startsWith)) {
                throw new IllegalArgumentException("the device linker's option " + word + " is not supported");
            }
        }
        return files;
    }

    static String processor(Job job) {
        return job.isDeviceLink() ? String.join("", job.joinedValues(FOR_LLVM + "mcpu=")) : job.value("-target-cpu");
    }

    /** The rules of arithmetic and the code object version need no flag: the front end writes them into the IR. */
    static Compiler compilerFor(Job job) {
        List<String> features = job.isDeviceLink() ? job.joinedValues(FEATURES) : job.values("-target-feature");
        return Compiler.forTarget(processor(job)).withAttributes(String.join(",", features));
    }
}
