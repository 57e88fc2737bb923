package wavesmith.compiler.legalize;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.Source;
import wavesmith.isa.Feature;
import wavesmith.isa.Target;
import wavesmith.testing.LlvmTool;

/**
 * The emulator has no caches to show a mistake in the memory model, so each operation is compared with llc's. It stands
 * between loads and stores of global memory and LDS. Ours must have the same order, cache bits and cache operations, and whatever
 * llc has waited for before an instruction, we must have waited for too.
 */
class MemoryModelWitnessTest {
    /** For each target. With enough, all operations are tried. */
    private static final int OPERATIONS = Integer.getInteger("wavesmith.operations", 40);

    private static final Map<Integer, String> ACCESSES = Map.of(
            4, "the earlier global store",
            8, "the earlier global load",
            12, "the earlier LDS store",
            16, "the operation",
            20, "the later global load",
            24, "the later global store",
            28, "the later LDS store");

    /** The neighbours are atomic, so that llc keeps their order, but at a scope that needs no instruction. */
    private static final String FUNCTION = """
        define void @f%d(ptr addrspace(%d) %%base, ptr addrspace(1) %%g, ptr addrspace(3) %%l, i32 %%v, i32 %%w) {
          %%g4 = getelementptr inbounds nuw i8, ptr addrspace(1) %%g, i32 4
          %%g8 = getelementptr inbounds nuw i8, ptr addrspace(1) %%g, i32 8
          %%l12 = getelementptr inbounds nuw i8, ptr addrspace(3) %%l, i32 12
          %%p = getelementptr inbounds nuw i8, ptr addrspace(%2$d) %%base, i32 16
          %%g20 = getelementptr inbounds nuw i8, ptr addrspace(1) %%g, i32 20
          %%g24 = getelementptr inbounds nuw i8, ptr addrspace(1) %%g, i32 24
          %%l28 = getelementptr inbounds nuw i8, ptr addrspace(3) %%l, i32 28
          store atomic i32 %%v, ptr addrspace(1) %%g4 ALONE
          %%early = load atomic i32, ptr addrspace(1) %%g8 ALONE
          store atomic i32 %%v, ptr addrspace(3) %%l12 ALONE
          %s
          %%late = load atomic i32, ptr addrspace(1) %%g20 ALONE
          store atomic i32 %%v, ptr addrspace(1) %%g24 ALONE
          store atomic i32 %%v, ptr addrspace(3) %%l28 ALONE
          call void asm sideeffect "", "v,v,v"(i32 %%early, i32 %%late, i32 %s)
          ret void
        }
        """.replace("ALONE", "syncscope(\"singlethread\") monotonic, align 4");

    private static final String METADATA = """
        !1 = !{i32 1}
        !2 = !{!"amdgpu-synchronize-as", !"local"}
        !3 = !{!"amdgpu-synchronize-as", !"global"}
        """;

    private record Operation(int space, String text) {
        String function(int number) {
            String pointer = "ptr addrspace(" + space + ") %p";
            return FUNCTION.formatted(number, space, text.replace("PTR", pointer), text.contains("%r =") ? "%r" : "0");
        }
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
        gfx600, ''
        gfx700, ''
        gfx803, ''
        gfx900, ''
        gfx906, ''
        gfx908, ''
        gfx90a, ''
        gfx942, ''
        gfx950, ''
        gfx1010, -cumode
        gfx1030, -cumode
        gfx1030, +cumode
        gfx1100, -cumode
        gfx1100, +cumode
        gfx1201, -cumode
        gfx1201, +cumode
            gfx1250, ''
        """)
    void isAtLeastAsStrongAsLlvms(String target, String mode) {
        List<Operation> operations = operations();
        operations.removeIf(
                operation -> operation.space == 0 && !Target.named(target).hasFlatAddresses());
        Collections.shuffle(operations, new Random((target + mode).hashCode()));
        operations = operations.subList(0, Math.min(OPERATIONS, operations.size()));
        StringBuilder module = new StringBuilder("target triple = \"amdgcn-amd-amdhsa\"\n" + METADATA);
        for (int i = 0; i < operations.size(); i++) {
            module.append(operations.get(i).function(i));
        }
        Compiler compiler = mode.isEmpty()
                ? Compiler.forTarget(target)
                : Compiler.forTarget(target).withAttributes(mode);
        Map<String, String> ours = functions(compiler.compileToAssembly(Source.of("model.ll", module.toString())));
        Map<String, String> llvms =
                functions(LlvmTool.LLC.text(module.toString(), "-mcpu=" + target, "-mattr=" + mode, "-O1"));
        boolean countsStoresApart = Target.named(target).has(Feature.STORE_COUNTER);
        List<String> differences = new ArrayList<>();
        for (int i = 0; i < operations.size(); i++) {
            String difference = difference(
                    operations.get(i),
                    new MemoryTrace(ours.get("f" + i), ACCESSES, countsStoresApart),
                    new MemoryTrace(llvms.get("f" + i), ACCESSES, countsStoresApart));
            if (!difference.isEmpty()) {
                differences.add(operations.get(i) + ": " + difference);
            }
        }
        System.out.printf("%s %s: %d operations%n", target, mode, operations.size());
        assertThat(differences).isEmpty();
    }

    private static Map<String, String> functions(String assembly) {
        return Pattern.compile("\n(f\\d+):(.*?)s_set_?pc_[bi]64", Pattern.DOTALL)
                .matcher(assembly)
                .results()
                .collect(Collectors.toMap(function -> function.group(1), function -> function.group(2)));
    }

    private static String difference(Operation operation, MemoryTrace ours, MemoryTrace llvms) {
        assertThat(llvms.events).containsKeys("the earlier global store", "the later LDS store");
        boolean isOrdered =
                Pattern.compile("acq|release|seq_cst").matcher(operation.text).find();
        if (isOrdered
                ? !ours.order().equals(llvms.order())
                : !ours.events.keySet().equals(llvms.events.keySet())) {
            return ours.order() + " instead of " + llvms.order();
        }
        for (Map.Entry<String, MemoryTrace.Event> theirs : llvms.events.entrySet()) {
            MemoryTrace.Event event = ours.events.get(theirs.getKey());
            Set<String> missing = new TreeSet<>(theirs.getValue().complete());
            missing.removeAll(event.complete());
            if (!event.bits().equals(theirs.getValue().bits())) {
                return "%s has '%s' instead of '%s'"
                        .formatted(
                                theirs.getKey(), event.bits(), theirs.getValue().bits());
            } else if (!missing.isEmpty()) {
                return theirs.getKey() + " does not wait for " + missing;
            }
        }
        return "";
    }

    private static List<Operation> operations() {
        List<Operation> operations = new ArrayList<>();
        for (String scope : List.of("singlethread", "wavefront", "workgroup", "cluster", "agent", "")) {
            for (String name : List.of(scope, scope.isEmpty() ? "one-as" : scope + "-one-as")) {
                String syncscope = "syncscope(\"" + name + "\") ";
                for (int space : List.of(0, 1, 3)) {
                    atomics(syncscope).forEach(text -> operations.add(new Operation(space, text)));
                }
                for (String ordering : List.of("acquire", "release", "acq_rel", "seq_cst")) {
                    for (String spaces : List.of("", ", !mmra !2", ", !mmra !3")) {
                        operations.add(new Operation(1, "fence " + syncscope + ordering + spaces));
                    }
                }
            }
        }
        for (int space : List.of(0, 1, 3, 4, 5)) {
            for (String kind : List.of("", "volatile")) {
                for (String hint : List.of("", ", !nontemporal !1")) {
                    operations.add(new Operation(space, "%r = load " + kind + " i32, PTR, align 4" + hint));
                    if (space != 4) {
                        operations.add(new Operation(space, "store " + kind + " i32 %w, PTR, align 4" + hint));
                    }
                }
            }
        }
        return operations;
    }

    private static List<String> atomics(String scope) {
        List<String> texts = new ArrayList<>();
        for (String ordering : List.of("unordered", "monotonic", "acquire", "seq_cst")) {
            texts.add("%r = load atomic i32, PTR " + scope + ordering + ", align 4");
            texts.add("store atomic i32 %w, PTR " + scope + ordering.replace("acquire", "release") + ", align 4");
        }
        for (String ordering : List.of("monotonic", "acquire", "release", "acq_rel", "seq_cst")) {
            texts.add("%r = atomicrmw add PTR, i32 %w " + scope + ordering);
            texts.add("%unused = atomicrmw add PTR, i32 %w " + scope + ordering);
        }
        for (String orderings : List.of(
                "monotonic monotonic",
                "monotonic acquire",
                "release monotonic",
                "release acquire",
                "acquire seq_cst")) {
            texts.add("%pair = cmpxchg PTR, i32 %v, i32 %w " + scope + orderings
                    + "\n%r = extractvalue {i32, i1} %pair, 0");
        }
        texts.add("%r = load atomic volatile i32, PTR " + scope + "monotonic, align 4");
        texts.add("store atomic volatile i32 %w, PTR " + scope + "monotonic, align 4");
        texts.add("%r = load atomic i32, PTR " + scope + "monotonic, align 4, !nontemporal !1");
        texts.add("%r = atomicrmw volatile add PTR, i32 %w " + scope + "monotonic, !nontemporal !1");
        return texts;
    }
}
