package wavesmith.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Input past a limit is refused with the limit, by a process with a small heap, and leaves nothing behind. */
@DisabledOnOs(OS.WINDOWS)
class LimitsTest {
    private static final int DEEP = 20_000;

    @TempDir
    Path folder;

    private final List<String> files = new ArrayList<>();
    private final List<String> causes = new ArrayList<>();

    private static String kernel(String body) {
        return "define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %n) {\n" + body + "\nret void\n}\n";
    }

    private static String repeated(int count, String separator, IntFunction<String> piece) {
        return IntStream.range(0, count).mapToObj(piece).collect(Collectors.joining(separator));
    }

    private static String stackObject(String size) {
        return kernel("%a = alloca [" + size + " x i8], addrspace(5)\n"
                + "%q = getelementptr i8, ptr addrspace(5) %a, i32 %n\nstore volatile i8 0, ptr addrspace(5) %q");
    }

    private void refuses(String text, String cause) throws IOException {
        String name = files.size() + ".in";
        Files.writeString(folder.resolve(name), text);
        files.add(name);
        causes.add(cause);
    }

    private void expectAllRefused(String command) throws IOException, InterruptedException {
        Invocation result = inSmallHeap("true", command + " " + String.join(" ", files));
        assertThat(result.status()).as(result.err()).isEqualTo(1);
        List<String> errors =
                result.err().lines().filter(line -> line.contains("error: ")).toList();
        assertThat(errors).hasSameSizeAs(files);
        for (int i = 0; i < files.size(); i++) {
            assertThat(errors.get(i)).contains(causes.get(i));
        }
    }

    private Invocation inSmallHeap(String setting, String arguments) throws IOException, InterruptedException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        String line = setting
                + " && exec \"$0\" -Xmx256m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData -cp \"$1\" "
                + Main.class.getName() + " " + arguments;
        Process process = new ProcessBuilder("sh", "-c", line, java, System.getProperty("java.class.path"))
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new Invocation(process.waitFor(), "", output);
    }

    @Test
    void modules() throws IOException, InterruptedException {
        String nested = "may be nested at most 200 deep";
        refuses("@g = global " + "{".repeat(DEEP) + "i8" + "}".repeat(DEEP) + " zeroinitializer", nested);
        refuses("@g = global i64 " + "add (i64 ".repeat(DEEP) + "1" + ", i64 1)".repeat(DEEP), nested);
        refuses("@g = global i64 " + "9".repeat(10 * DEEP), "999...' is not a constant of type i64");
        refuses(
                "%t0 = type {}\n" + repeated(60, "\n", i -> "%%t%d = type {%%t%d, %%t%2$d}".formatted(i + 1, i)) + "\n"
                        + kernel("store %t60 zeroinitializer, ptr addrspace(1) %p"),
                "a struct may have at most 4194304 fields");
        refuses("@g = external global i65537", "1 to 65536 bits");
        refuses("@g = external global <65537 x i8>", "1 to 65536 elements");
        refuses(kernel("load volatile [65537 x i32], ptr addrspace(1) %p"), "is too large");
        refuses("@g = addrspace(4) constant [1100000000 x i8] zeroinitializer", "its limit of 1073741824");
        refuses("@g = addrspace(4) constant [900000000 x i8] zeroinitializer", "too large for this heap");
        refuses(
                repeated(100, "\n", i -> "@g" + i + " = global {[9000000 x i8], i8} {[9000000 x i8] poison, i8 1}"),
                "too large for this heap");
        refuses(
                "@l = addrspace(3) global [70000 x i8] poison\n" + kernel("store i8 0, ptr addrspace(3) @l"),
                "70000 bytes of LDS, but gfx1100 has 65536");
        String scratch = " bytes of scratch memory for each work item, but gfx1100 has 262136";
        for (String size : List.of("300000", "30000000", "30000000000")) {
            refuses(stackObject(size), size + scratch);
        }
        refuses(kernel("call void null(ptr addrspace(5) byval([9000000 x i8]) null)"), "9000000" + scratch);
        refuses(
                kernel(repeated(9, "\n", i -> "%v" + i + " = load volatile <32 x i32>, ptr addrspace(1) %p")
                        + "\ncall void asm sideeffect \"\", \"" + repeated(9, ",", _ -> "v") + "\"("
                        + repeated(9, ",", i -> "<32 x i32> %v" + i) + ")"),
                "need 288 vector registers at once, but there are 256");
        refuses("", "larger than 1 GiB");
        try (RandomAccessFile sparse =
                new RandomAccessFile(folder.resolve(files.getLast()).toFile(), "rw")) {
            sparse.setLength((1L << 30) + 1);
        }
        files.add("/dev/zero");
        causes.add("MiB that there is room for");
        expectAllRefused("compile -mcpu=gfx1100 --threads 1 --out-dir out");
        assertThat(folder.resolve("out")).isEmptyDirectory();
    }

    @Test
    void launchFilesAndCodeObjects() throws IOException, InterruptedException {
        String launch = "{\"code\": \"k.hsaco\", \"launches\": [{\"kernel\": \"k\", \"global\": [1], \"args\": [%s]}]}";
        Invocation.withInput(".bss\n.zero 900000000", folder, "asm", "-mcpu=gfx1100", "-", "-o", "k.hsaco");
        refuses(launch.formatted(""), "MiB that there is room for");
        refuses("[".repeat(DEEP), "may be nested 255 deep");
        refuses("[" + "0,".repeat(3_000_000) + "0]", "more values than there is room for");
        refuses(
                launch.formatted("{\"type\": \"u8\", \"buffer\": {\"fill\": 0, \"shape\": 900000000}}"),
                "MiB that there is room for");
        expectAllRefused("run --threads 1");
    }

    @Test
    void assembly() throws IOException, InterruptedException {
        refuses(".data\n.zero 200000000", "too large for this heap");
        expectAllRefused("asm -mcpu=gfx1100");
    }

    @Test
    void aWriteThatFailsHalfwayLeavesTheOlderFileAndNothingElse() throws IOException, InterruptedException {
        Files.writeString(folder.resolve("k.ll"), kernel(""));
        Files.writeString(folder.resolve("k.hsaco"), "older");
        Invocation result = inSmallHeap("ulimit -f 1", "compile -mcpu=gfx1100 k.ll");
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err()).startsWith("k.hsaco: error: cannot write it: ");
        assertThat(folder.resolve("k.hsaco")).hasContent("older");
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("k.ll", "k.hsaco");
    }
}
