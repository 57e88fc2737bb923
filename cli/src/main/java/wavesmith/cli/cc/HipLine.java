package wavesmith.cli.cc;

import java.io.File;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import wavesmith.cli.io.Console;
import wavesmith.cli.io.ProgressBar;
import wavesmith.cli.offload.HostFile;
import wavesmith.isa.file.TextEncoding;

/** A command line of clang++ or hipcc, put into clang's words. Wrong usage is an {@link IllegalArgumentException}. */
public final class HipLine {
    private static final int DEEPEST_RESPONSE_FILE = 32;
    private static final Pattern CXX_SOURCE = Pattern.compile(".*\\.(cpp|cxx|cc|C)");

    /** The flags whose value may look like a source. */
    private static final Set<String> BEFORE_NAMES =
            Set.of("-o", "-include", "-imacros", "-MF", "-MT", "-MQ", "-T", "-Xclang", "-Xlinker");

    private final Console console;
    private final String compiler;
    private final boolean isLaunched;
    private final List<String> words = new ArrayList<>();
    private final Set<String> unlinkedTargets = new TreeSet<>();
    private boolean linksDeviceCode;
    private int jobLimit = Runtime.getRuntime().availableProcessors();
    private boolean isHipccs;
    private boolean showsStackTrace;

    public HipLine(List<String> arguments, Console console) {
        this.console = console;
        isLaunched = !arguments.isEmpty() && FrontEnds.isCompiler(arguments.getFirst());
        compiler = isLaunched ? arguments.getFirst() : FrontEnds.find();
        arguments.stream().skip(isLaunched ? 1 : 0).forEach(word -> take(word, 0));
        if (!new File(compiler).getName().startsWith("hipcc")) {
            doAsHipcc();
        }
        if (Stream.of("-c", "-S", "-E", "-M", "-MM", "-fsyntax-only").noneMatch(this::has)) {
            surveyLinkedFiles();
        }
    }

    private void take(String word, int depth) {
        String value = word.substring(word.indexOf('=') + 1);
        if (word.startsWith("@") && Files.exists(console.path(word.substring(1)))) {
            if (depth == DEEPEST_RESPONSE_FILE) {
                throw new IllegalArgumentException("the response file " + word.substring(1) + " includes itself");
            }
            Quoting.split(TextEncoding.decode(console.read(word.substring(1))))
                    .forEach(inner -> take(inner, depth + 1));
        } else if (word.startsWith("--offload-jobs=") || word.startsWith("-parallel-jobs=")) {
            jobLimit = value.matches("[1-9]\\d{0,5}") ? Integer.parseInt(value) : jobLimit;
        } else if (word.startsWith("--amdgpu-target=")) {
            isHipccs = true;
            words.add("--offload-arch=" + value);
        } else if (word.equals("--genco")) {
            isHipccs = true;
            words.addAll(List.of("--cuda-device-only", "-c"));
        } else if (word.equals("-use_fast_math")) {
            words.add("-DHIP_FAST_MATH");
        } else if (word.equals("--stack-trace")) {
            showsStackTrace = true;
        } else if (word.startsWith("-MJ")) {
            throw new IllegalArgumentException("-MJ is not supported; have the build write compile_commands.json");
        } else {
            words.add(word);
        }
    }

    /** Follows hipcc where clang++ would have no use for the line: it has device code, but nothing that clang takes for HIP. */
    private void doAsHipcc() {
        boolean namesTargets = isHipccs || hasPrefix("--offload-arch=") || has("-fgpu-rdc");
        if (!hasPrefix("-x") && !has("-fopenmp")) {
            boolean takesCxx = isHipccs || (namesTargets && words.stream().noneMatch(word -> word.endsWith(".hip")));
            markSources(takesCxx);
        }
        if (isHipccs && !hasPrefix("-O")) {
            words.addFirst("-O3");
        }
    }

    /** An -x holds for all later inputs, and clang warns of one that none follows. */
    private void markSources(boolean takesCxx) {
        boolean isMarked = false;
        for (int i = 0; i < words.size(); i++) {
            String word = words.get(i);
            if (!word.startsWith("-")
                    && (i == 0 || !BEFORE_NAMES.contains(words.get(i - 1)))
                    && Files.isRegularFile(console.path(word))) {
                boolean isSource = word.endsWith(".cu")
                        || (takesCxx && CXX_SOURCE.matcher(word).matches());
                if (isSource != isMarked) {
                    words.add(i++, isSource ? "-xhip" : "-xnone");
                }
                isMarked = isSource;
                isHipccs |= isSource;
            }
        }
    }

    /** Notes the device code that the line gives to a link, and refuses what the link would drop. */
    private void surveyLinkedFiles() {
        linksDeviceCode = has("-fgpu-rdc");
        String output = has("-o") && !words.getLast().equals("-o") ? words.get(words.lastIndexOf("-o") + 1) : "";
        for (String word : words) {
            if ((word.endsWith(".o") || word.endsWith(".a"))
                    && !word.equals(output)
                    && Files.isRegularFile(console.path(word))) {
                HostFile input = HostFile.glanceAt(console.path(word));
                if (input.isNewDrivers()) {
                    throw new IllegalArgumentException(
                            word + " has device code from clang's new offload driver, which cannot be linked here;"
                                    + " build it with 'wavesmith cc', or with --no-offload-new-driver");
                }
                linksDeviceCode |= input.hasDeviceCode();
                unlinkedTargets.addAll(input.unlinkedTargets());
            }
        }
    }

    /** The command that makes the driver print its plan. */
    Job planning() {
        List<String> command = new ArrayList<>(List.of(compiler, "-###"));
        if (!isLaunched) {
            command.add("--driver-mode=g++");
        }
        if (ProgressBar.isTerminal(console.err())) {
            command.add("-fcolor-diagnostics");
        }
        int end = has("--") ? words.indexOf("--") : words.size();
        command.addAll(words.subList(0, end));
        // The old driver's plan shows every step, whereas the new one hides the device's link in another program.
        command.addAll(
                List.of("--start-no-unused-arguments", "--no-offload-new-driver", "-fhip-dump-offload-linker-script"));
        // With device code a link needs HIP's runtime, which hipcc always adds.
        if (linksDeviceCode && !has("-r")) {
            command.add("--hip-link");
        }
        command.add("--end-no-unused-arguments");
        command.addAll(words.subList(end, words.size()));
        return new Job(command);
    }

    public boolean has(String flag) {
        return words.contains(flag);
    }

    private boolean hasPrefix(String prefix) {
        return words.stream().anyMatch(word -> word.startsWith(prefix));
    }

    /** Whether a build gave the compiler as the first argument. */
    boolean isLaunched() {
        return isLaunched;
    }

    /** The targets for which a link's inputs hold IR. */
    Set<String> unlinkedTargets() {
        return unlinkedTargets;
    }

    /** How many processes and threads may work at once. */
    int jobLimit() {
        return jobLimit;
    }

    public boolean showsStackTrace() {
        return showsStackTrace;
    }
}
