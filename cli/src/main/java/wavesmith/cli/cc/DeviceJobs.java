package wavesmith.cli.cc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import wavesmith.cli.io.Console;
import wavesmith.cli.io.InputError;
import wavesmith.cli.offload.Archive;
import wavesmith.compiler.Compilation;
import wavesmith.compiler.CompileException;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.Source;

/** Does the device's jobs of a plan, on any thread: clang's front end writes IR, and Wavesmith does all the rest. */
final class DeviceJobs {
    private static final Set<String> LEFT_OUT =
            Set.of("-emit-obj", "-S", "-emit-llvm-uselists", "-flto=full", "-flto=thin", "-flto-unit");
    private static final String DEBUG_KIND = "-debug-info-kind=";

    private final Console console;
    private final Scratch scratch;
    private final HipLine line;
    private final int threads;

    /** The IR that each object or assembly file of the plan stands for. */
    private final Map<String, Source> modules = new ConcurrentHashMap<>();

    DeviceJobs(Console console, Scratch scratch, HipLine line, int threads) {
        this.line = line;
        this.console = console;
        this.scratch = scratch;
        this.threads = threads;
    }

    /** The command that is run for a front end's job, apart from its output. */
    static Job frontEndOf(Job job) {
        List<String> words = new ArrayList<>();
        for (String word : job.words()) {
            if (word.startsWith(DEBUG_KIND) && makesCode(job)) {
                // Only lines reach the object, and describing types costs the front end much time.
                words.add(DEBUG_KIND + "line-tables-only");
            } else if (!LEFT_OUT.contains(word)) {
                words.add(word);
            }
        }
        words.addAll(
                2, makesCode(job) ? List.of("-disable-llvm-passes", "-emit-llvm-bc") : List.of("-disable-llvm-passes"));
        return new Job(words);
    }

    private static boolean makesCode(Job job) {
        return job.isAssembler() || job.has("-emit-obj") || job.has("-S");
    }

    JobResult run(Job job) {
        try {
            if (job.isDeviceLink()) {
                return JobResult.of(0, remarks(link(job), job));
            }
            return makesCode(job) ? compile(job) : scratch.run(frontEndOf(job));
        } catch (CompileException e) {
            return JobResult.of(1, report(e, job));
        }
    }

    /** A place in IR that the user never sees would say nothing. The notes name the function, and with -g its line. */
    private static String report(CompileException problem, Job job) {
        String message = String.valueOf(problem.getMessage());
        return problem.file()
                + message.substring(message.indexOf(": error: ", problem.file().length()))
                + "\n1 error generated when compiling for " + DeviceFlags.processor(job) + ".\n";
    }

    private JobResult compile(Job job) {
        JobResult frontEnd = JobResult.DONE;
        Source module = modules.get(job.input());
        if (module == null && job.isAssembler()) {
            throw new InputError(
                    job.input(), "device code in assembly is not supported here; 'wavesmith asm' assembles it");
        } else if (module == null) {
            String file = job.input();
            if (!job.value("-x").equals("ir")) {
                file = scratch.newFile(".bc");
                frontEnd = scratch.run(frontEndOf(job).withValue("-o", file));
                if (frontEnd.failed()) {
                    return frontEnd;
                }
            }
            module = Source.of(job.value("-main-file-name"), console.read(file));
        }
        modules.put(job.output(), module);
        // A temporary object is only ever read by the link, which takes the IR in its place.
        if (job.has("-S") || !scratch.holds(job.output())) {
            Compiler compiler =
                    DeviceFlags.compilerFor(job).withThreads(threads).relocatable();
            scratch.write(
                    job.output(),
                    job.has("-S")
                            ? compiler.compileToAssembly(module).getBytes(UTF_8)
                            : compiler.compile(module).codeObject());
        }
        return frontEnd;
    }

    private Compilation link(Job job) {
        List<Source> parts = new ArrayList<>();
        Set<ByteBuffer> seen = new HashSet<>();
        for (String file : DeviceFlags.linkedFiles(job)) {
            Source module = modules.get(file);
            if (module != null) {
                parts.add(module);
                continue;
            }
            for (Archive.Member member : membersOf(file)) {
                // The bundler leaves an empty file for an input without device code, and builds repeat their libraries.
                if (member.contents().length > 0 && seen.add(ByteBuffer.wrap(member.contents()))) {
                    parts.add(Source.of(member.name(), member.contents()));
                }
            }
        }
        if (parts.isEmpty() && !line.unlinkedTargets().isEmpty()) {
            throw new InputError(
                    "wavesmith",
                    "the link is for " + DeviceFlags.processor(job) + ", but its inputs have device code only for "
                            + String.join(", ", line.unlinkedTargets()) + "; give it their --offload-arch");
        }
        Source first = parts.isEmpty() ? Source.of("", "target triple = \"amdgcn-amd-amdhsa\"") : parts.removeFirst();
        Compiler compiler = DeviceFlags.compilerFor(job).withThreads(threads).wholeProgram(parts);
        Compilation program = compiler.compile(first);
        scratch.write(job.output(), program.codeObject());
        return program;
    }

    private String remarks(Compilation program, Job link) {
        StringBuilder text = new StringBuilder();
        if (line.has("-Rpass-analysis=kernel-resource-usage")) {
            program.kernels()
                    .forEach(kernel -> text.append(DeviceFlags.processor(link) + ": remark: " + kernel + "\n"));
        }
        return text.toString();
    }

    private List<Archive.Member> membersOf(String file) {
        byte[] contents = console.read(file);
        // The driver names a temporary file after its source or object, and adds the target and six random digits.
        String name = scratch.holds(file) ? new File(file).getName().replaceFirst("-\\p{XDigit}{6}\\.\\w+$", "") : file;
        return Archive.unpack(name, contents);
    }
}
