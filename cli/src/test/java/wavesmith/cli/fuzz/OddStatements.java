package wavesmith.cli.fuzz;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Writes kernels around one statement that parses, but whose types and constants are rarely those that it should have.
 * Changing bytes at random seldom gets that far, and it is what reaches the passes.
 */
final class OddStatements {
    private static final String TYPE = "<\\d+ x [^>]+>|ptr addrspace\\(\\d\\)|ptr|i\\d+|half|bfloat|float|double";
    private static final Pattern CALL = Pattern.compile("call (void|\\{[^}]*}|" + TYPE + ") @(llvm\\.[\\w.]+)\\((.*)");
    private static final Pattern ARGUMENT = Pattern.compile("(" + TYPE + "|metadata) ([^,)]+)");
    private static final List<String> SCALARS =
            words("i1 i3 i8 i16 i24 i32 i32 i32 i33 i64 i64 i128 i160 half bfloat float float double fp128");
    private static final List<String> LANES = words("1 2 2 3 4 4 5 8 16 32 33");
    private static final List<String> INTEGERS =
            words("0 0 1 1 2 3 4 7 8 15 16 31 32 63 64 255 256 65535 65536 -1 -2147483648");
    private static final List<String> REALS = words("0.0 -0.0 1.0 -2.0 0.5 0x7FF0000000000000 0x7FF8000000000000");
    private static final List<String> BINARY = words("add mul udiv sdiv srem shl ashr xor fadd fmul fdiv frem");
    private static final List<String> CASTS =
            words("trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp ptrtoint ptrtoaddr inttoptr bitcast"
                    + " addrspacecast");
    private static final List<String> UPDATES =
            words("xchg add nand max umin fadd fsub fmax fminimum uinc_wrap udec_wrap usub_cond usub_sat");
    private static final List<String> ORDERS = words("unordered monotonic acquire release acq_rel seq_cst");
    private static final List<String> CONSTRAINTS =
            words("v s a n i r &v 0 {v1} {v[2:3]} {s[4:7]} {a0} {vcc} {m0} {exec} *m VA");

    private final List<String> calls;
    private final List<String> names;
    private final SplittableRandom random;
    private final StringBuilder body = new StringBuilder();
    private int values;
    private int constantOdds = 1;

    /** Takes texts with calls of intrinsics to vary, and words that may be the names of others. */
    OddStatements(List<String> texts, List<String> names, long seed) {
        this.calls = texts.stream()
                .flatMap(text -> CALL.matcher(text).results().map(call -> call.group()))
                .distinct()
                .toList();
        this.names = names;
        this.random = new SplittableRandom(seed);
    }

    private static List<String> words(String text) {
        return List.of(text.split(" ", -1));
    }

    String next() {
        body.setLength(0);
        values = 0;
        constantOdds = random.nextBoolean() ? 2 : 6;
        switch (random.nextInt(4)) {
            case 0 -> instruction(type());
            case 1 -> unknownCall();
            default -> variedCall();
        }
        return """
            define amdgpu_kernel void @k(ptr addrspace(4) %uniform, ptr addrspace(1) %out) {
            """ + body + "  ret void\n}\n";
    }

    private void instruction(String type) {
        String other = type();
        String order = " " + pick(ORDERS) + ", align " + (1 << random.nextInt(6));
        switch (random.nextInt(12)) {
            case 0 -> result(type, pick(BINARY) + " " + operand(type) + ", " + value(type));
            case 1, 2 -> result(other, pick(CASTS) + " " + operand(type) + " to " + other);
            case 3 ->
                result(type, "atomicrmw " + pick(UPDATES) + " " + operand(pointer()) + ", " + operand(type) + order);
            case 4 ->
                result(
                        "{" + type + ", i1}",
                        "cmpxchg " + operand(pointer()) + ", " + operand(type) + ", " + operand(type) + " "
                                + pick(ORDERS) + order);
            case 5 -> result(type, "load atomic " + type + ", " + operand(pointer()) + order);
            case 6 -> result("void", "store " + operand(type) + ", " + operand(pointer()));
            case 7 -> result(type, "getelementptr " + other + ", " + operand(type) + ", " + operand(type()));
            case 8 ->
                result(
                        type,
                        "insertelement " + operand(type) + ", " + operand(element(type)) + ", "
                                + operand(pick(SCALARS)));
            case 9 ->
                result(
                        type,
                        "select " + operand(type.replace(element(type), "i1")) + ", " + operand(type) + ", "
                                + operand(type));
            case 10 ->
                result(
                        other,
                        "call " + other + " asm \"\", \"=" + pick(CONSTRAINTS) + "," + pick(CONSTRAINTS) + "\"("
                                + operand(type) + ")");
            default ->
                result(
                        other,
                        "call " + other + " " + value("ptr") + "(" + type + (random.nextBoolean() ? " inreg " : " ")
                                + value(type) + ")");
        }
    }

    private void unknownCall() {
        String usual = type();
        StringJoiner arguments = new StringJoiner(", ", "(", ")");
        for (int count = random.nextInt(5); count > 0; count--) {
            arguments.add(operand(random.nextInt(3) > 0 ? usual : random.nextBoolean() ? "i32" : type()));
        }
        String type = random.nextInt(4) > 0 ? usual : type();
        result(type, "call " + type + " @llvm." + (random.nextBoolean() ? "amdgcn." : "") + pick(names) + arguments);
    }

    /** One type is replaced throughout, and now and then a single argument changes, goes or comes. */
    private void variedCall() {
        Matcher call = CALL.matcher(pick(calls));
        call.matches();
        List<String[]> given = new ArrayList<>();
        ARGUMENT.matcher(call.group(3))
                .results()
                .forEach(each -> given.add(new String[] {each.group(1), each.group(2)}));
        String replaced = given.isEmpty() || random.nextBoolean() ? call.group(1) : pick(given)[0];
        String replacement = random.nextBoolean() ? replaced : type();
        StringJoiner arguments = new StringJoiner(", ", "(", ")");
        for (String[] argument : given) {
            String type = argument[0].equals(replaced) ? replacement : argument[0];
            boolean isKept = type.equals(argument[0]) && !argument[1].contains("%") && !argument[1].contains("@");
            switch (random.nextInt(4 * given.size() + 4)) {
                case 0 -> arguments.add(operand(type()));
                case 1 -> arguments.add(random.nextBoolean() ? operand(type) + ", " + operand(type) : operand(type));
                case 2, 3 -> arguments.add(type + " " + constant(type));
                default -> arguments.add(isKept ? type + " " + argument[1] : operand(type));
            }
        }
        String type = call.group(1).replace(replaced, replacement);
        result(type, "call " + type + " @" + call.group(2) + arguments);
    }

    private void result(String type, String statement) {
        body.append(
                type.equals("void")
                        ? "  " + statement + "\n"
                        : "  %r = " + statement + "\n  store volatile " + type + " %r, ptr addrspace(1) %out\n");
    }

    private String operand(String type) {
        return type + " " + value(type);
    }

    /** A constant, or a value that is uniform or divergent. */
    private String value(String type) {
        if (random.nextInt(constantOdds) == 0) {
            return constant(type);
        }
        String name = "%v" + values++;
        String source = random.nextBoolean()
                ? "load " + type + ", ptr addrspace(4) %uniform"
                : "load volatile " + type + ", ptr null";
        body.append("  ").append(name).append(" = ").append(source).append('\n');
        return name;
    }

    private String constant(String type) {
        if (random.nextInt(3) == 0 || type.contains("ptr") || !type.matches("[<a-z].*")) {
            return random.nextBoolean() ? "poison" : "zeroinitializer";
        }
        String element = element(type);
        String number = pick(element.startsWith("i") ? INTEGERS : REALS);
        return element.equals(type) ? number : "splat (" + element + " " + number + ")";
    }

    private String type() {
        String scalar = random.nextInt(6) == 0 ? pointer() : pick(SCALARS);
        return switch (random.nextInt(16)) {
            case 0 -> "{" + scalar + ", " + pick(SCALARS) + "}";
            case 1 -> random.nextBoolean() ? "{}" : "[" + random.nextInt(3) + " x " + scalar + "]";
            case 2, 3, 4, 5, 6 -> "<" + pick(LANES) + " x " + scalar + ">";
            default -> scalar;
        };
    }

    private String pointer() {
        return "ptr addrspace(" + random.nextInt(11) + ")";
    }

    private static String element(String type) {
        return type.replaceFirst("^<\\d+ x (.*)>$", "$1");
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
