package wavesmith.cli.cc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import wavesmith.cli.io.Console;
import wavesmith.cli.io.InputError;

/** The temporary folder and the child processes of one command. Neither outlives it, even if it is interrupted. */
final class Scratch implements AutoCloseable {
    /** Well below what systems allow a command line. */
    private static final int LONGEST_LINE = 100_000;

    private final Console console;
    private final Path folder;
    private final List<Process> children = new ArrayList<>();
    private final Thread onSignal = new Thread(this::clear);
    private int fileCount;
    private boolean isCleared;

    /** A program that has been started. */
    record Child(Process process, Path out, Path err) {
        /** Ends its standard input with these bytes, if that is a pipe, and waits for it. */
        JobResult finish(byte[] input) {
            try (OutputStream pipe = process.getOutputStream()) {
                pipe.write(input);
            } catch (IOException _) {
                // It has ended without reading, and its status says why.
            }
            try {
                return new JobResult(process.waitFor(), Files.readAllBytes(out), Files.readAllBytes(err));
            } catch (IOException | InterruptedException e) {
                throw new InputError("wavesmith", "the command was stopped");
            }
        }
    }

    Scratch(Console console) {
        this.console = console;
        String parent = System.getenv().getOrDefault("TMPDIR", "");
        folder = console.path(parent.isEmpty() ? "/tmp" : parent)
                .resolve("wavesmith-" + ProcessHandle.current().pid() + "-" + System.nanoTime())
                .toAbsolutePath();
        Runtime.getRuntime().addShutdownHook(onSignal);
        try {
            Files.createDirectory(
                    folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        } catch (IOException e) {
            Runtime.getRuntime().removeShutdownHook(onSignal);
            throw new InputError(
                    String.valueOf(folder.getParent()), "cannot create a temporary folder here; set TMPDIR");
        }
    }

    /** The name for a new file. */
    synchronized String newFile(String suffix) {
        return folder.resolve(fileCount++ + suffix).toString();
    }

    boolean holds(String file) {
        return file.startsWith(folder + "/");
    }

    /** Writes a file, here or elsewhere, unless the command is being stopped. */
    synchronized void write(String file, byte[] bytes) {
        requireRunning();
        console.write(file, bytes);
    }

    JobResult run(Job job) {
        boolean readsInput = job.isFrontEnd() && job.input().equals(Console.STANDARD_STREAM);
        return start(job, readsInput ? ProcessBuilder.Redirect.from(savedInput()) : ProcessBuilder.Redirect.INHERIT)
                .finish(new byte[0]);
    }

    /** A source on standard input is parsed once for the host and once for each target. */
    private File savedInput() {
        File copy = folder.resolve("input").toFile();
        synchronized (console) {
            if (!copy.exists()) {
                write(copy.getPath(), console.read(Console.STANDARD_STREAM));
            }
        }
        return copy;
    }

    /** What the program prints is kept, so that jobs which run side by side are reported one after the other. */
    synchronized Child start(Job job, ProcessBuilder.Redirect input) {
        requireRunning();
        Path out = Path.of(newFile(".out"));
        Path err = Path.of(newFile(".err"));
        ProcessBuilder builder = new ProcessBuilder(shortened(job))
                .directory(console.folder().toAbsolutePath().toFile())
                .redirectInput(input)
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        builder.environment().put("TMPDIR", folder.toString());
        try {
            children.add(builder.start());
        } catch (IOException e) {
            throw new InputError(job.program(), "cannot run this program; is it installed?");
        }
        return new Child(children.getLast(), out, err);
    }

    private List<String> shortened(Job job) {
        List<String> words = job.words();
        if (words.stream().mapToInt(String::length).sum() < LONGEST_LINE) {
            return words;
        }
        String file = newFile(".rsp");
        write(file, Quoting.join(words.subList(1, words.size())).getBytes(UTF_8));
        return List.of(job.program(), "@" + file);
    }

    private void requireRunning() {
        if (isCleared) {
            throw new InputError("wavesmith", "the command was stopped");
        }
    }

    @Override
    public void close() {
        clear();
        try {
            Runtime.getRuntime().removeShutdownHook(onSignal);
        } catch (IllegalStateException _) {
            // The process is stopping, and the hook finds nothing left to do.
        }
    }

    /** A child that is asked to end removes its own unfinished output. */
    private synchronized void clear() {
        if (isCleared) {
            return;
        }
        isCleared = true;
        children.removeIf(child -> !child.isAlive());
        children.forEach(Process::destroy);
        children.forEach(child -> child.onExit().join());
        remove(folder.toFile());
    }

    private static void remove(File file) {
        for (File inner : Objects.requireNonNullElse(file.listFiles(), new File[0])) {
            remove(inner);
        }
        file.delete();
    }
}
