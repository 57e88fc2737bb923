package wavesmith.compiler.fuzz;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Declares the intrinsics that a generated module calls, with types in their names and the attributes that LLVM gives them. */
final class Declarations {
    private static final Pattern CALL = Pattern.compile("call (.+?) @llvm\\.([\\w.]+)\\((.*)\\)");
    private static final Pattern TYPE = Pattern.compile("<\\d+ x [^>]+>|ptr addrspace\\(\\d\\)|\\w+");
    private static final Pattern HAS_ONE_FORM = Pattern.compile(
            "trap|assume|experimental.noalias.*|amdgcn\\.(workitem.*|s\\.barrier|mbcnt.*|ds\\..*|perm|endpgm|s?mfmac?\\.[fi].*)");
    private static final Pattern HAS_EFFECTS = Pattern.compile(
            "trap|assume|experimental.noalias.*|mem.*|masked.*|lifetime.*|stack.*|va_.*|amdgcn\\.(s\\.barrier|raw.*|endpgm)");

    private Declarations() {}

    /** The types are abbreviated as LLVM does it, or else spelled out, as in tinygrad's {@code llvm.sqrt.float}. */
    static String addedTo(String module, boolean spellsTypesOut) {
        Map<String, String> declarations = new LinkedHashMap<>();
        String text = CALL.matcher(module).replaceAll(call -> {
            List<String> parameters = typesIn(call.group(3));
            String name = "@llvm." + call.group(2);
            if (!HAS_ONE_FORM.matcher(call.group(2)).matches()) {
                name += Stream.concat(Stream.of(call.group(1)), parameters.stream())
                        .filter(type -> !type.equals("void") && !type.startsWith("{"))
                        .distinct()
                        .map(type -> "." + (spellsTypesOut && !type.contains(" ") ? type : abbreviated(type)))
                        .collect(Collectors.joining());
            }
            declarations.computeIfAbsent(
                    name,
                    key -> "declare %s %s(%s) %s\n"
                            .formatted(call.group(1), key, String.join(", ", parameters), attributes(call.group(2))));
            return "call $1 " + name + "($3)";
        });
        return text + String.join("", declarations.values());
    }

    private static List<String> typesIn(String arguments) {
        List<String> types = new ArrayList<>();
        Matcher type = TYPE.matcher(arguments);
        int depth = 0;
        for (int at = 0; at < arguments.length(); at++) {
            if (depth == 0 && (at == 0 || arguments.charAt(at - 1) == ',') && type.find(at)) {
                types.add(type.group());
            }
            depth += "<(".indexOf(arguments.charAt(at)) >= 0 ? 1 : ">)".indexOf(arguments.charAt(at)) >= 0 ? -1 : 0;
        }
        return types;
    }

    private static String abbreviated(String type) {
        return type.replace("ptr addrspace(", "p")
                .replace("ptr", "p0")
                .replace("half", "f16")
                .replace("bfloat", "bf16")
                .replace("float", "f32")
                .replace("double", "f64")
                .replace("fp128", "f128")
                .replace("<", "v")
                .replace(" x ", "")
                .replace(")", "")
                .replace(">", "");
    }

    private static String attributes(String name) {
        boolean isConvergent = LaneSemantics.covers(name)
                || MatrixSemantics.covers(name)
                || name.endsWith(".wwm")
                || name.endsWith(".set.inactive");
        if (HAS_EFFECTS.matcher(name).matches()) {
            return isConvergent ? "convergent nounwind" : "nounwind";
        }
        return (isConvergent && !name.contains("mbcnt") ? "convergent" : "speculatable")
                + " nounwind willreturn memory(none)";
    }
}
