package wavesmith.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.Source;

/** Drives a real server through the shell client. */
@Timeout(300)
class ServerTest {
    private static final Path PROJECT = Path.of("..").toAbsolutePath();
    private static final Path SAXPY = PROJECT.resolve("examples/saxpy.ll");
    private static final int NOT_SERVED = 99;

    @TempDir
    Path folder;

    private Path mailbox;

    private record Ended(int status, String out, String err) {
        static Ended of(Process process) throws IOException, InterruptedException {
            process.getOutputStream().close();
            String out = new String(process.getInputStream().readAllBytes(), UTF_8);
            String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
            return new Ended(process.waitFor(), out, err);
        }
    }

    @BeforeEach
    void start() throws Exception {
        mailbox = folder.resolve("mail box");
        assertThat(server("start", "--warm-up=0")).isEqualTo(new Ended(0, "", ""));
    }

    @AfterEach
    void stop() throws Exception {
        assertThat(server("stop").status()).isZero();
    }

    private Ended server(String... arguments) throws Exception {
        String classes =
                System.getProperty("java.class.path") + File.pathSeparator + System.getProperty("jdk.module.path", "");
        ProcessBuilder builder = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Dwavesmith.mailbox=" + mailbox,
                Main.class.getName(),
                "server");
        builder.command().addAll(List.of(arguments));
        builder.environment().put("CLASSPATH", classes);
        return Ended.of(builder.start());
    }

    private Process client(String preamble, String... arguments) throws IOException {
        return clientOf("compile", preamble, arguments);
    }

    private Process clientOf(String command, String preamble, String... arguments) throws IOException {
        String script = preamble + " source \"$0\"; try_server \"$@\"; exit " + NOT_SERVED;
        ProcessBuilder builder = new ProcessBuilder(
                "bash",
                "-euc",
                script,
                PROJECT.resolve("scripts/client.sh").toString(),
                mailbox.toString(),
                command,
                "-mcpu=gfx1100");
        builder.command().addAll(List.of(arguments));
        return builder.directory(folder.toFile()).start();
    }

    @Test
    void servesAsThePlainCommandWould() throws Exception {
        Compiler compiler = Compiler.forTarget("gfx1100");
        assertThat(Files.getPosixFilePermissions(mailbox)).isEqualTo(PosixFilePermissions.fromString("rwx------"));
        Files.writeString(folder.resolve("bad file.ll"), "define void @f( {");
        client("", SAXPY.toString(), "-o", "killed.hsaco").destroyForcibly();

        List<Process> clients = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            clients.add(client("", SAXPY.toString(), "-o", i + ".hsaco"));
        }
        Ended bad = Ended.of(client("", "bad file.ll"));
        assertThat(bad.status()).isEqualTo(Main.BAD_INPUT);
        assertThat(bad.err()).startsWith("bad file.ll:1:15: error: ");
        for (int i = 0; i < clients.size(); i++) {
            assertThat(Ended.of(clients.get(i))).isEqualTo(new Ended(0, "", ""));
            assertThat(folder.resolve(i + ".hsaco"))
                    .hasBinaryContent(compiler.compile(Source.read(SAXPY)).codeObject());
        }

        Process piped = client("", "-S", "-");
        Files.copy(SAXPY, piped.getOutputStream());
        assertThat(Ended.of(piped)).isEqualTo(new Ended(0, compiler.compileToAssembly(Source.read(SAXPY)), ""));
        Process unannounced = clientOf("llc", "");
        Files.copy(SAXPY, unannounced.getOutputStream());
        assertThat(Ended.of(unannounced))
                .isEqualTo(new Ended(0, compiler.relocatable().compileToAssembly(Source.read(SAXPY)), ""));
        assertThat(Ended.of(client("", "--no-such-option")).status()).isEqualTo(Main.WRONG_USAGE);

        assertThat(Ended.of(client("umask 0137;", SAXPY.toString())).status()).isEqualTo(NOT_SERVED);
        assertThat(Ended.of(client("", "/dev/stdin", "-o", "x")).status()).isEqualTo(NOT_SERVED);
    }

    /** Such a late file could replace the output of a newer command. */
    @Test
    void writesNothingForAClientThatWasKilled() throws Exception {
        Process killed = client("", pipe("slow.ll"));
        try (var input = Files.newOutputStream(folder.resolve("slow.ll"))) {
            killed.destroyForcibly().waitFor();
            Files.copy(SAXPY, input);
        }
        while (mailboxFiles().noneMatch(name -> name.endsWith(".status"))) {
            Thread.sleep(20);
        }
        assertThat(folder.resolve("slow.hsaco")).doesNotExist();
        assertThat(Ended.of(client("", SAXPY.toString()))).isEqualTo(new Ended(0, "", ""));
    }

    private Stream<String> mailboxFiles() {
        return Stream.of(mailbox.toFile().list());
    }

    /** The server blocks on it, so a test can act in the middle of the work. */
    private String pipe(String name) throws Exception {
        Ended.of(new ProcessBuilder("mkfifo", folder.resolve(name).toString()).start());
        return name;
    }

    @Test
    void leavesTheWorkToTheClientWhenItDiesOrIsIdle() throws Exception {
        assertThat(server("status").status()).isZero();
        long pid = Long.parseLong(Files.readString(mailbox.resolve("pid")).strip());
        Process waiting = client("", pipe("slow.ll"));
        try (var _ = Files.newOutputStream(folder.resolve("slow.ll"))) {
            ProcessHandle.of(pid).orElseThrow().destroyForcibly();
            assertThat(Ended.of(waiting)).isEqualTo(new Ended(NOT_SERVED, "", ""));
        }
        assertThat(server("status")).isEqualTo(new Ended(Main.BAD_INPUT, "not running\n", ""));

        assertThat(server("start", "--foreground", "--warm-up=0", "--idle=1").status())
                .isZero();
        assertThat(Ended.of(client("", SAXPY.toString())).status()).isEqualTo(NOT_SERVED);
    }
}
