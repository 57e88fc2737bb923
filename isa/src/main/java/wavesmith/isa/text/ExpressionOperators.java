package wavesmith.isa.text;

import java.util.Arrays;
import wavesmith.isa.Feature;
import wavesmith.isa.Generation;
import wavesmith.isa.Target;

/** The operators of expressions, and the functions that LLVM's output uses to add up a kernel's resources. */
final class ExpressionOperators {
    private ExpressionOperators() {}

    static long apply(Target target, String operator, long[] arguments, TextPosition place) {
        long a = arguments[0];
        long b = arguments[arguments.length - 1];
        int expected = switch (operator) {
            case "max", "or" -> arguments.length;
            case "not" -> 1;
            case "extrasgprs" -> 3;
            default -> 2;
        };
        if (b == 0 && (operator.equals("/") || operator.equals("%") || operator.equals("alignto"))) {
            throw place.error("division by zero");
        }
        long result = switch (operator) {
            case "*" -> a * b;
            case "/" -> a / b;
            case "%" -> a % b;
            case "<<" -> a << b;
            case ">>" -> a >>> b;
            case "&" -> a & b;
            case "|" -> a | b;
            case "^" -> a ^ b;
            case "!" -> a | ~b;
            case "not" -> a == 0 ? 1 : 0;
            case "&&" -> a != 0 && b != 0 ? 1 : 0;
            case "||" -> a != 0 || b != 0 ? 1 : 0;
            case "==", "!=", "<>", "<", "<=", ">", ">=" -> holds(operator, a, b) ? -1 : 0;
            case "max" -> Arrays.stream(arguments).max().orElseThrow();
            case "or" -> Arrays.stream(arguments).reduce(0, (x, y) -> x | y);
            case "alignto" -> Math.ceilDiv(a, b) * b;
            case "totalnumvgprs" -> target.vectorRegisters((int) b, (int) a);
            case "extrasgprs" -> extraSgprs(target, a != 0, arguments[arguments.length / 2] != 0, b != 0);
            default -> throw place.error("unknown function '" + operator + "'");
        };
        if (arguments.length != expected) {
            throw place.error(operator + " takes " + expected + " arguments");
        }
        return result;
    }

    private static boolean holds(String relation, long a, long b) {
        return relation.equals("!=") ? a != b : relation.indexOf(a < b ? '<' : a > b ? '>' : '=') >= 0;
    }

    private static int extraSgprs(Target target, boolean usesVcc, boolean usesFlatScratch, boolean usesXnack) {
        if (target.has(Feature.FLAT_SCRATCH_IN_SGPRS)) {
            if (usesFlatScratch || target.has(Feature.ARCHITECTED_FLAT_SCRATCH)) {
                return target.extraSgprs();
            }
            if (usesXnack && target.generation().atLeast(Generation.GFX8)) {
                return 4;
            }
        }
        return usesVcc ? 2 : 0;
    }
}
