package wavesmith.cli;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import wavesmith.cli.io.Console;
import wavesmith.compiler.Compiler;
import wavesmith.isa.Feature;
import wavesmith.isa.Target;

/** {@code wavesmith targets}: lists the values of {@code -mcpu}, and the modes of {@code -mattr} that each has. */
@Command(name = "targets", description = "List the processors that code can be compiled for.")
final class TargetsCommand implements Runnable {
    private static final String ROW = "%-16s %-6s %-8s %-7s %s";

    private final Console console;

    TargetsCommand(Main main) {
        this.console = main.console();
    }

    @Override
    public void run() {
        print("target", "lanes", "LDS", "images", "modes");
        for (String name : Compiler.targets()) {
            Target target = Target.named(name);
            String images = target.has(Feature.IMAGES) ? "yes" : "no";
            print(name, target.waveSize(), target.ldsBytes() / 1024 + " KiB", images, modes(target));
        }
    }

    private void print(Object... cells) {
        console.out().println(ROW.formatted(cells).stripTrailing());
    }

    private static String modes(Target target) {
        List<String> modes = new ArrayList<>();
        if (target.hasWaves(32) && target.hasWaves(64)) {
            modes.add("wavefrontsize64");
        }
        if (target.has(Feature.WORKGROUP_PROCESSOR)) {
            modes.add("cumode");
        }
        if (target.has(Feature.SRAM_ECC)) {
            modes.add("sramecc");
        }
        if (target.has(Feature.XNACK)) {
            modes.add("xnack");
        }
        return String.join(", ", modes);
    }
}
