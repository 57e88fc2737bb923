package wavesmith.compiler.legalize;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.Source;
import wavesmith.testing.LlvmTool;

/** Compares with LLVM what no execution can check: cache bits, cache operations, and the options of instructions. */
class WitnessTest {
    static final String PARAMETERS = """
        <8 x i32> inreg %image, <4 x i32> inreg %v4i32, i32 inreg %uniform, ptr addrspace(3) inreg %lds, ptr %flat, \
        ptr addrspace(1) %global, i32 %i32, i32 %j32, i32 %k32, i16 %i16, i64 %i64, half %f16, float %f32, float %g32, \
        double %f64, <2 x half> %v2f16, <4 x i16> %v4i16, <2 x i32> %v2i32, <4 x float> %v4f32, <16 x half> %v16f16\
        """;

    private static final String MEMORY = "(global|flat|ds)_.*|buffer_(inv|wb|gl).*";

    /** A statement, and a pattern for the mnemonics that count. */
    record Case(String statement, String mnemonics) {}

    @ParameterizedTest
    @ValueSource(strings = {"gfx900", "gfx90a", "gfx942", "gfx950", "gfx1030", "gfx1100", "gfx1201"})
    void choosesWhatLlvmChooses(String target) throws IOException {
        List<Case> cases = listed(target);
        addOrderings(cases);
        addAtomics(cases);
        StringBuilder module = new StringBuilder("!0 = !{}\n!1 = !{i32 1}\n");
        for (int i = 0; i < cases.size(); i++) {
            module.append(function(i, cases.get(i).statement));
        }
        String ours = Compiler.forTarget(target).verifying().compileToAssembly(Source.of("test.ll", module.toString()));
        String theirs = LlvmTool.compileToAssembly(target, module.toString());
        List<String> differences = new ArrayList<>();
        for (int i = 0; i < cases.size(); i++) {
            String actual = chosen(ours, i, cases.get(i));
            String expected = chosen(theirs, i, cases.get(i));
            if (!actual.equals(expected)
                    || (expected.isEmpty() && cases.get(i).statement.startsWith("call"))) {
                differences.add(
                        target + ": " + cases.get(i).statement + " gives [" + actual + "], not [" + expected + "]");
            }
        }
        assertThat(String.join("\n", differences)).isEmpty();
    }

    static List<Case> listed(String target) throws IOException {
        List<Case> cases = new ArrayList<>();
        try (InputStream stream = WitnessTest.class.getResourceAsStream("witnessed.txt")) {
            String heading = "";
            for (String line : new String(stream.readAllBytes(), UTF_8).lines().toList()) {
                if (line.startsWith("[")) {
                    heading = line;
                } else if (line.startsWith("call") && heading.matches(".*\\b" + target + "\\b.*")) {
                    cases.add(new Case(line, heading.substring(heading.indexOf("] ") + 2)));
                }
            }
        }
        return cases;
    }

    private static void addOrderings(List<Case> cases) {
        for (String scope : List.of("wavefront", "workgroup", "agent", "", "agent-one-as")) {
            String prefix = " syncscope(\"" + scope + "\") ";
            for (String ordering : List.of("acquire", "release", "seq_cst")) {
                cases.add(new Case("fence" + prefix + ordering, MEMORY));
            }
            for (String pointer : List.of("ptr %flat", "ptr addrspace(1) %global", "ptr addrspace(3) %lds")) {
                for (String ordering : List.of("monotonic", "seq_cst")) {
                    cases.add(new Case("load atomic i32, " + pointer + prefix + ordering + ", align 4", MEMORY));
                    cases.add(new Case("store atomic i32 %i32, " + pointer + prefix + ordering + ", align 4", MEMORY));
                    cases.add(new Case("atomicrmw xchg " + pointer + ", i32 %i32" + prefix + ordering, MEMORY));
                }
            }
        }
        String global = "ptr addrspace(1) %global";
        cases.add(new Case("load volatile i32, " + global, MEMORY));
        cases.add(new Case("store volatile i32 %i32, " + global, MEMORY));
        cases.add(new Case("load i32, " + global + ", !nontemporal !1", MEMORY));
        cases.add(new Case("store i32 %i32, " + global + ", !nontemporal !1", MEMORY));
    }

    private static void addAtomics(List<Case> cases) {
        for (String update : List.of(
                "and _, i32 %i32",
                "fadd _, float %f32", "fmin _, float %f32", "fadd _, double %f64", "fadd _, <2 x half> %v2f16")) {
            for (String scope : List.of("agent", "")) {
                for (String promise :
                        List.of("", ", !amdgpu.no.remote.memory !0", ", !amdgpu.no.fine.grained.memory !0")) {
                    String statement = "atomicrmw " + update.replace("_", "ptr addrspace(1) %global") + " syncscope(\""
                            + scope + "\") monotonic";
                    cases.add(new Case(statement + promise, "global_atomic.*"));
                }
            }
        }
    }

    static String function(int index, String statement) {
        String type = switch (statement.substring(0, statement.indexOf(' '))) {
            case "call" -> statement.substring("call ".length(), statement.indexOf(" @"));
            case "load" -> "i32";
            case "atomicrmw" -> statement.substring(statement.indexOf(", ") + 2, statement.lastIndexOf(" %"));
            default -> "void";
        };
        String body = type.equals("void") ? statement + "\nret void" : "%r = " + statement + "\nret " + type + " %r";
        return "define " + type + " @case" + index + "(" + PARAMETERS + ") {\n" + body + "\n}\n";
    }

    /** The lines that count, with their modifiers and without their registers. */
    private static String chosen(String assembly, int index, Case tried) {
        int start = assembly.indexOf("\ncase" + index + ":");
        return assembly.substring(start, assembly.indexOf(".size", start))
                .lines()
                .map(line -> line.replaceAll("(;|//).*", "").strip())
                .filter(line -> line.split(" ", -1)[0].matches(tried.mnemonics))
                .map(line -> line.replaceAll(
                                "(?<=[ \\[])([sva](\\d+(\\.[lh])?|\\[\\d+:\\d+])|(?<= )(0x\\w+|[\\d.]+))(?=[], ]|$),?",
                                "")
                        .replaceAll("_e32|_e64| \\[ *],?", "")
                        .replaceAll(" +", " ")
                        .strip())
                .collect(Collectors.joining("; "));
    }
}
