package wavesmith.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import wavesmith.cli.io.Console;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.Source;

/** Compiles typical modules for nobody, to record the JVM's ahead-of-time cache or a profile for the native build. */
final class Rehearsal {
    /** More than a wave has registers for. */
    private static final int LIVE_VALUES = 300;

    private static final int TRAINING_ROUNDS = Integer.getInteger("wavesmith.rehearsal.rounds", 300);

    private record Piece(String target, byte[] module) {}

    private final List<Piece> pieces;
    private final byte[] crowded = crowdedKernel();
    private final Path folder;

    /** Its files go in the folder, and none stays. */
    Rehearsal(Path folder) {
        this.folder = folder;
        byte[] common = resource("common.ll");
        byte[] typical = resource("typical.ll");
        byte[] unoptimized = resource("unoptimized.ll");
        this.pieces = List.of(
                new Piece("gfx1100", common),
                new Piece("gfx1100", resource("rdna.ll")),
                new Piece("gfx1100", typical),
                new Piece("gfx1100", unoptimized),
                new Piece("gfx1100", crowded),
                new Piece("gfx942", common),
                new Piece("gfx942", resource("cdna.ll")),
                new Piece("gfx942", typical),
                new Piece("gfx90a", crowded),
                new Piece("gfx906", common),
                new Piece("gfx1030", common),
                new Piece("gfx1201", common));
    }

    /**
     * As {@link #perform}, and then goes on until the JVM has optimized the passes. The cache keeps their profiles, with
     * which a long job optimizes them from its start.
     */
    int train(PrintStream errors) {
        int status = perform(errors);
        List<Runnable> compiles = new ArrayList<>();
        for (Piece piece : pieces) {
            Compiler compiler = Compiler.forTarget(piece.target);
            // So much spilling would bend the profiles.
            if (piece.module != crowded) {
                compiles.add(() -> compiler.compile(Source.of("rehearsal", piece.module)));
            }
        }
        for (int round = 0; round < TRAINING_ROUNDS && status == Main.SUCCESS; round++) {
            compiles.forEach(Runnable::run);
        }
        return status;
    }

    /** Takes each module through the command in the usual ways, and returns the worst exit status. */
    int perform(PrintStream errors) {
        String name = "rehearsal";
        String input = name + ".ll";
        String output = name + ".hsaco";
        PrintStream nowhere = new PrintStream(OutputStream.nullOutputStream(), false, UTF_8);
        int status = Main.SUCCESS;
        try {
            for (Piece piece : pieces) {
                Console console = new Console(new ByteArrayInputStream(piece.module), nowhere, errors, folder);
                String target = "-mcpu=" + piece.target;
                console.write(input, piece.module);
                status = Math.max(status, Main.run(console, "compile", target, "--out-dir", ".", input));
                status = Math.max(status, Main.run(console, "compile", target, "--threads", "1", "-S", "-"));
                status = Math.max(status, Main.run(console, "llc", target, "-filetype=obj", input, "-o", "-"));
            }
            Files.deleteIfExists(folder.resolve(input));
            Files.deleteIfExists(folder.resolve(output));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return status;
    }

    private static byte[] resource(String name) {
        try (InputStream text = Rehearsal.class.getResourceAsStream("rehearsal/" + name)) {
            return Objects.requireNonNull(text, name).readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A loop that keeps so many vector and scalar values that both kinds spill. */
    private static byte[] crowdedKernel() {
        StringBuilder loads = new StringBuilder();
        StringBuilder uses = new StringBuilder();
        for (int i = 0; i < LIVE_VALUES; i++) {
            String number = Integer.toString(i);
            loads.append("""
                %v# = load volatile i32, ptr addrspace(1) %own
                %at# = getelementptr i32, ptr addrspace(4) %table, i32 #
                %s# = load i32, ptr addrspace(4) %at#
                """.replace("#", number));
            uses.append("""
                %m# = xor i32 %v#, %step
                %a# = add i32 %m#, %s#
                store volatile i32 %a#, ptr addrspace(1) %own
                """.replace("#", number));
        }
        return ("""
            define amdgpu_kernel void @crowded(ptr addrspace(1) %data, ptr addrspace(4) %table) {
            entry:
            %item = call i32 @llvm.amdgcn.workitem.id.x()
            %own = getelementptr i32, ptr addrspace(1) %data, i32 %item
            """ + loads + """
            br label %loop
            loop:
            %step = phi i32 [ 0, %entry ], [ %next, %loop ]
            """ + uses + """
            %next = add i32 %step, 1
            %more = icmp ult i32 %next, %item
            br i1 %more, label %loop, label %exit
            exit:
            ret void
            }
            """).getBytes(UTF_8);
    }
}
