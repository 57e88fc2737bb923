package wavesmith.compiler.machine.finish;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import wavesmith.isa.Generation;
import wavesmith.isa.Target;
import wavesmith.testing.LlvmTool;

/** Short runs of instructions that depend on each other in some way, with the cures that llc puts between them. */
final class HazardProbes {
    private static final Pattern SLOT = Pattern.compile("\\{([vas])(\\d+)}");
    private static final Pattern FUNCTION = Pattern.compile("\np\\d+:(.*?)s_endpgm", Pattern.DOTALL);
    private static final int NO_SLOT = -1;

    /** An instruction with at most one of its operands in the registers that all share. */
    private record Variant(String template, int sharedSlot, char file, int firstShared) {}

    private final Target target;
    private final List<Variant> variants = new ArrayList<>();

    HazardProbes(Target target) throws IOException {
        this.target = target;
        String name = target.name().substring("gfx".length()) + (isRdna() && target.waveSize() == 64 ? "/64" : "");
        try (InputStream file = Objects.requireNonNull(getClass().getResourceAsStream("hazard-probes.txt"))) {
            for (String line : new String(file.readAllBytes(), UTF_8).lines().toList()) {
                String[] columns = line.split(" +", 2);
                if (!line.startsWith("#") && name.matches(columns[0])) {
                    addVariants(forWaveSize(columns[1]));
                }
            }
        }
    }

    private boolean isRdna() {
        return target.generation().atLeast(Generation.GFX10);
    }

    private String forWaveSize(String template) {
        boolean wide = target.waveSize() == 64;
        String implicit = template.matches("(.* = )?V_.*") ? ", implicit $mode, implicit $exec" : "";
        return (template + implicit)
                .replace("{mask}", wide ? "{s2}" : "{s1}")
                .replace("{vcc}", wide ? "$vcc" : "$vcc_lo")
                .replace("{exec}", wide ? "$exec" : "$exec_lo")
                .replace("{B}", wide ? "B64" : "B32");
    }

    private void addVariants(String template) {
        variants.add(new Variant(template, NO_SLOT, '-', 0));
        List<MatchResult> slots = SLOT.matcher(template).results().toList();
        for (int slot = 0; slot < slots.size(); slot++) {
            char file = slots.get(slot).group(1).charAt(0);
            variants.add(new Variant(template, slot, file, 0));
            if (template.contains("MFMA") && Integer.parseInt(slots.get(slot).group(2)) > 2) {
                variants.add(new Variant(template, slot, file, 2));
            }
        }
    }

    /** Returns every pair whose two instructions share a register, or share none. */
    List<String> pairs() {
        List<String> pairs = new ArrayList<>();
        for (Variant first : variants) {
            for (Variant second : variants) {
                if (first.file == second.file && first.firstShared == 0) {
                    pairs.add(text(first, 0) + text(second, 1));
                }
            }
        }
        return pairs;
    }

    /** Returns random runs of three instructions. */
    List<String> triples(int count, Random random) {
        List<String> triples = new ArrayList<>();
        while (triples.size() < count) {
            char file = "vs-".charAt(random.nextInt(3));
            List<Variant> choice =
                    variants.stream().filter(variant -> variant.file == file).toList();
            triples.add(IntStream.range(0, 3)
                    .mapToObj(position -> text(choice.get(random.nextInt(choice.size())), position))
                    .collect(Collectors.joining()));
        }
        return triples;
    }

    private static String text(Variant variant, int position) {
        List<String> operands = new ArrayList<>();
        String text = SLOT.matcher(variant.template).replaceAll(slot -> {
            boolean isScalar = slot.group(1).equals("s");
            int own = (isScalar ? 4 : 16) * (1 + 3 * position + operands.size());
            int first = operands.size() == variant.sharedSlot ? variant.firstShared : own;
            operands.add(IntStream.range(first, first + Integer.parseInt(slot.group(2)))
                    .mapToObj(number -> slot.group(1) + "gpr" + number)
                    .collect(Collectors.joining("_", "$", "")));
            return Matcher.quoteReplacement(operands.getLast());
        });
        return (operands.isEmpty() ? text : text.replace("{=}", operands.getFirst())) + "\n";
    }

    /** Returns the assembly that llc makes of each probe, without hints. Waits for memory are no part of this. */
    List<List<String>> curedByLlvm(List<String> probes) {
        // For a lane mask, llc cures the write, and the checker objects to the read.
        boolean hasMaskHazard = target.generation() == Generation.GFX11 && target.waveSize() == 64;
        String readers = hasMaskHazard ? "$sgpr80 = S_MOV_B32 $sgpr0\n$sgpr80 = S_MOV_B32 $vcc_lo\n" : "";
        StringBuilder functions = new StringBuilder();
        for (int i = 0; i < probes.size(); i++) {
            functions.append("---\nname: p%d\nbody: |\n  bb.0:\n%s    S_ENDPGM 0\n...\n"
                    .formatted(i, (probes.get(i) + readers).indent(4)));
        }
        String assembly = LlvmTool.LLC.text(
                functions.toString(),
                "-x=mir",
                "-mtriple=amdgcn-amd-amdhsa",
                "-mcpu=" + target.name(),
                "-mattr=+wavefrontsize" + target.waveSize(),
                "-asm-verbose=false",
                "-start-before=post-RA-hazard-rec");
        return FUNCTION.matcher(assembly)
                .results()
                .map(function -> function.group(1)
                        .lines()
                        .map(String::strip)
                        .filter(line -> !line.matches("|\\..*|s_delay_alu.*|s_clause.*"))
                        .toList())
                .toList();
    }
}
