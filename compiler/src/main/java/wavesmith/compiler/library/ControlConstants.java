package wavesmith.compiler.library;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Attributes;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.ir.Symbol;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.ir.Variable;

/** The constants by which AMD's device libraries choose their code for a processor and for the rules of arithmetic. */
final class ControlConstants {
    private static final String PREFIX = "__oclc_";

    private final Program program;
    private final List<Function> functions;
    private final int waveSize;
    private final Set<Variable> waveConstants = new HashSet<>();

    /** The values follow the functions that the program has now. */
    ControlConstants(Program program, int waveSize) {
        this.program = program;
        this.functions = program.definitions();
        this.waveSize = waveSize;
    }

    /** Lets the code count on a definition of the user's, which neither the host nor a linker is meant to change. */
    static void fix(Variable variable) {
        if (variable.name().startsWith(PREFIX)
                && variable.isConstant()
                && !variable.linkage().isLocal()) {
            variable.setLinkage(Symbol.Linkage.LINK_ONCE);
        }
    }

    /** The definition for a declared variable; null unless that is a control constant. */
    @Nullable
    Variable define(Variable declared, int location) {
        int value = declared.name().startsWith(PREFIX) ? valueOf(declared.name().substring(PREFIX.length())) : -1;
        if (value < 0 || !declared.type().isInteger()) {
            return null;
        }
        Variable variable = new Variable(declared.name(), location, declared.type(), declared.addressSpace());
        byte[] bytes = new byte[(int) Math.min(Integer.BYTES, declared.type().storeSize())];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) (value >> (8 * i));
        }
        variable.define(bytes, true);
        variable.setLinkage(Symbol.Linkage.INTERNAL);
        if (variable.name().startsWith(PREFIX + "wavefrontsize")) {
            waveConstants.add(variable);
        }
        return variable;
    }

    /** Refuses a function that would be told the size of other waves than its own. */
    void checkWaveSizes() {
        for (Function function : program.definitions()) {
            int own = function.target().waveSize();
            if (own == waveSize) {
                continue;
            }
            for (Node global : function.globals()) {
                if (global.detail() instanceof Variable variable && waveConstants.contains(variable)) {
                    throw new Refusal(
                            function.location(),
                            function + " has waves of " + own + " lanes, but reads " + variable + ", which says "
                                    + waveSize,
                            "the constant follows the first kernel; compile each wave size as a module of its own");
                }
            }
        }
    }

    private int valueOf(String name) {
        return switch (name) {
            case "ISA_version" -> isaVersion(program.target().name());
            case "ABI_version" -> 100 * program.codeObjectVersion();
            case "wavefrontsize64" -> waveSize == 64 ? 1 : 0;
            case "wavefrontsize_log2" -> Integer.numberOfTrailingZeros(waveSize);
            case "daz_opt" -> ifAll(attributes -> attributes.floatMode().flushes32());
            case "unsafe_math_opt" -> ifAll(attributes -> allows(attributes, "unsafe-fp-math"));
            case "finite_only_opt" ->
                ifAll(attributes -> allows(attributes, "no-infs-fp-math") && allows(attributes, "no-nans-fp-math"));
            case "correctly_rounded_sqrt32" -> allowsRoughRoots() ? 0 : 1;
            default -> -1;
        };
    }

    /** OpenCL's front end says with !fpmath on each call that a square root may be off by three units. */
    private boolean allowsRoughRoots() {
        boolean hasRoots = false;
        for (Function function : functions) {
            for (Block block : function.blocks()) {
                for (Node node = block.first(); node != null; node = node.next()) {
                    if (isSingleRoot(node) && !node.has(Flags.ULP_2_5)) {
                        return false;
                    }
                    hasRoots |= isSingleRoot(node);
                }
            }
        }
        return hasRoots;
    }

    private static boolean isSingleRoot(Node node) {
        return node.is(Op.CALL)
                && node.type().scalar().equals(Type.FLOAT)
                && node.arg(0).detail() instanceof Function callee
                && (callee.name().startsWith("_Z4sqrt") || callee.name().equals("__ocml_sqrt_f32"));
    }

    private static boolean allows(Attributes attributes, String name) {
        return "true".equals(attributes.get(name));
    }

    private int ifAll(Predicate<Attributes> test) {
        return !functions.isEmpty() && functions.stream().allMatch(function -> test.test(function.attributes()))
                ? 1
                : 0;
    }

    /** The name ends in the minor version and the stepping, as hexadecimal digits. AMD lets one member stand for a family. */
    private static int isaVersion(String name) {
        String member = switch (name) {
            case "gfx9-generic" -> "gfx900";
            case "gfx9-4-generic" -> "gfx942";
            case "gfx10-1-generic" -> "gfx1010";
            case "gfx10-3-generic" -> "gfx1030";
            case "gfx11-generic" -> "gfx1103";
            case "gfx12-generic" -> "gfx1200";
            default -> name;
        };
        int minor = member.length() - 2;
        return 1000 * Integer.parseInt(member.substring("gfx".length(), minor))
                + 100 * Character.digit(member.charAt(minor), 16)
                + Character.digit(member.charAt(minor + 1), 16);
    }
}
