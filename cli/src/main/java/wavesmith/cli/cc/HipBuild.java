package wavesmith.cli.cc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.stream.Stream;
import wavesmith.cli.io.Console;
import wavesmith.cli.offload.OffloadBundle;

/** Asks the clang driver for its plan, and carries it out with Wavesmith in place of LLVM for the device. */
public final class HipBuild {
    private final Console console;
    private final HipLine line;
    private final Scratch scratch;
    private final DriverPlan plan;
    private final DeviceJobs device;

    /**
     * What tells this build of Wavesmith from any other.
     *
     * @param file the jar or library
     */
    public record Identity(String version, Path file) {}

    private HipBuild(Console console, HipLine line, Scratch scratch, DriverPlan plan) {
        this.console = console;
        this.line = line;
        this.scratch = scratch;
        this.plan = plan;
        long targets = plan.jobs().stream()
                .filter(Job::isForDevice)
                .map(DeviceFlags::processor)
                .distinct()
                .count();
        device = new DeviceJobs(console, scratch, line, Math.max(1, line.jobLimit() / (int) Math.max(1, targets)));
    }

    /**
     * Returns the exit status.
     *
     * @throws IllegalArgumentException before anything is done, if the line asks for what cannot be honoured
     */
    public static int run(Console console, HipLine line, Supplier<Identity> identity) {
        try (Scratch scratch = new Scratch(console)) {
            JobResult driver = scratch.run(line.planning());
            DriverPlan plan = DriverPlan.parse(new String(driver.err(), UTF_8));
            String messages = (line.has("-v") || line.has("-###") ? plan.banner() : "") + plan.messages();
            if (new JobResult(driver.status(), driver.out(), messages.getBytes(UTF_8)).print(console) != 0) {
                return driver.status();
            }
            if (plan.jobs().isEmpty() && driver.out().length == 0 && !line.has("-v") && !line.has("-###")) {
                throw new IllegalArgumentException("no input files");
            }
            if (line.has("--version")) {
                console.write(
                        Console.STANDARD_STREAM,
                        "Device code: " + identity.get().version() + "\n");
            }
            HipBuild build = new HipBuild(console, line, scratch, plan);
            build.check();
            int status = build.runAll();
            if (status == 0 && line.has("-E")) {
                build.sign(identity.get());
            }
            return status;
        }
    }

    private void check() {
        List<Job> jobs = plan.jobs().stream().filter(Job::isForDevice).toList();
        jobs.forEach(DeviceFlags::check);
        if (!jobs.isEmpty() && line.isLaunched() && isUnderCcache()) {
            throw new IllegalArgumentException(
                    "ccache would take these objects for clang's own; make wavesmith-cc the compiler, not ccache's prefix");
        }
    }

    private static boolean isUnderCcache() {
        return ProcessHandle.current()
                .parent()
                .flatMap(parent -> parent.info().command())
                .orElse("")
                .endsWith("/ccache");
    }

    private int runAll() {
        List<Job> jobs = plan.jobs();
        if (line.has("-###")) {
            jobs.forEach(this::show);
            return 0;
        }
        int status = 0;
        for (int start = 0, end; start < jobs.size() && status == 0; start = end) {
            end = start;
            while (end < jobs.size() && jobs.get(end).isForDevice()) {
                end++;
            }
            if (end == start) {
                status = runForHost(jobs.get(end++));
            } else if (end + 1 < jobs.size() && canOverlap(jobs.get(end), jobs.get(end + 1))) {
                status = runOverlapped(jobs.subList(start, end), jobs.get(end), jobs.get(end + 1));
                end += 2;
            } else {
                status = runForDevice(jobs.subList(start, end));
            }
        }
        return status;
    }

    private void show(Job job) {
        if (!line.has("-v") && !line.has("-###")) {
            return;
        }
        if (job.isForDevice() && job.isFrontEnd()) {
            console.err().println(DeviceJobs.frontEndOf(job));
        } else if (job.isForDevice() || job.bundlesCodeObjects()) {
            console.err().println(" (Wavesmith writes " + job.output() + ")");
        } else {
            console.err().println(job);
        }
    }

    private int runForHost(Job job) {
        show(job);
        if (job.bundlesCodeObjects()) {
            scratch.write(job.output(), bundle(job));
            return 0;
        }
        job.words().stream()
                .filter(word -> word.endsWith(".mcin"))
                .forEach(file -> scratch.write(file, plan.embedder().getBytes(UTF_8)));
        return report(job, scratch.run(job));
    }

    /** Like the driver, it names the program unless that is a front end which has spoken for itself. */
    private int report(Job job, JobResult result) {
        if (result.print(console) != 0 && (result.status() != 1 || !job.isFrontEnd())) {
            console.err()
                    .println("wavesmith: error: " + job.program() + " failed with status " + result.status()
                            + " (-v shows its command)");
        }
        return result.status();
    }

    private byte[] bundle(Job job) {
        String[] ids = job.joinedValues("-targets=").getFirst().split(",", -1);
        List<String> files = job.joinedValues("-input=");
        List<OffloadBundle.Entry> entries = new ArrayList<>();
        for (int i = 0; i < ids.length; i++) {
            entries.add(new OffloadBundle.Entry(ids[i], console.read(files.get(i))));
        }
        return OffloadBundle.write(entries);
    }

    /** Each job starts when those that write its inputs have ended. They are reported in order, up to the first that fails. */
    private int runForDevice(List<Job> jobs) {
        ExecutorService pool = Executors.newFixedThreadPool(
                line.jobLimit(), Thread.ofPlatform().daemon().factory());
        try {
            Map<String, CompletableFuture<JobResult>> writers = new HashMap<>();
            List<CompletableFuture<JobResult>> results = new ArrayList<>();
            for (Job job : jobs) {
                CompletableFuture<JobResult> before = CompletableFuture.completedFuture(JobResult.DONE);
                for (String word : job.words()) {
                    if (writers.containsKey(word)) {
                        before = before.thenCombine(
                                writers.get(word), (first, second) -> first.failed() ? first : second);
                    }
                }
                results.add(before.thenApplyAsync(earlier -> earlier.failed() ? earlier : device.run(job), pool));
                writers.put(job.output(), results.getLast());
            }
            int status = 0;
            for (int i = 0; i < jobs.size() && status == 0; i++) {
                show(jobs.get(i));
                JobResult result = results.get(i).join();
                status = result.status() == 1 ? result.print(console) : report(jobs.get(i), result);
            }
            return status;
        } finally {
            pool.shutdownNow();
        }
    }

    private boolean canOverlap(Job bundler, Job host) {
        return line.jobLimit() > 1
                && scratch.holds(bundler.output())
                && host.value(Job.BUNDLE_FLAG).equals(bundler.output())
                && !host.input().equals(Console.STANDARD_STREAM)
                && !host.output().isEmpty();
    }

    /**
     * The host's front end reads the bundle only once it has parsed everything, so it starts at once and gets the bundle
     * through a pipe. Its output is held back: if this process were killed, it would take the empty pipe for a bundle.
     */
    private int runOverlapped(List<Job> deviceJobs, Job bundler, Job host) {
        String heldBack = scratch.newFile(".o");
        Scratch.Child child = scratch.start(
                host.withValue(Job.BUNDLE_FLAG, "/dev/stdin").withValue("-o", heldBack), ProcessBuilder.Redirect.PIPE);
        int status = runForDevice(deviceJobs);
        status = status != 0 ? status : runForHost(bundler);
        if (status == 0) {
            show(host);
            status = report(host, child.finish(console.read(bundler.output())));
        }
        if (status == 0) {
            scratch.write(host.output(), console.read(heldBack));
        }
        return status;
    }

    /**
     * Ends preprocessed device code with two line markers. A compiler cache hashes that text, or else the files which its
     * markers name, so either way its key changes with Wavesmith's build.
     */
    private void sign(Identity identity) {
        if (plan.jobs().stream().noneMatch(Job::isForDevice)
                || Stream.of("-P", "-dM", "-M", "-MM", "-###").anyMatch(line::has)) {
            return;
        }
        String file = identity.file().toString().replace("\\", "\\\\").replace("\"", "\\\"");
        String markers = "# 1 \"<" + identity.version() + ">\"\n# 1 \"" + file + "\"\n";
        String output = plan.jobs().getLast().output();
        boolean isFile = !output.equals(Console.STANDARD_STREAM) && Files.isRegularFile(console.path(output));
        String before = isFile ? new String(console.read(output), ISO_8859_1) : "";
        console.write(output, (before + new String(markers.getBytes(UTF_8), ISO_8859_1)).getBytes(ISO_8859_1));
    }
}
