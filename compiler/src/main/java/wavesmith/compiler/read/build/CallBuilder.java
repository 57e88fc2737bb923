package wavesmith.compiler.read.build;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Attributes;
import wavesmith.compiler.ir.Detail;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Parameter;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.ir.Type;

/** Builds the three things that a call instruction can be: a real call, an intrinsic, or inline assembly. */
public final class CallBuilder {
    private CallBuilder() {}

    /** Whether an intrinsic only tells LLVM's optimizer or a debugger something, and gives no value that code uses. */
    public static boolean isAnnotation(String intrinsic) {
        return switch (intrinsic) {
            case "assume",
                    "donothing",
                    "sideeffect",
                    "amdgcn.asyncmark",
                    "fake.use",
                    "pseudoprobe",
                    "codeview.annotation",
                    "var.annotation",
                    "invariant.start",
                    "invariant.end",
                    "experimental.noalias.scope.decl",
                    "experimental.convergence.entry",
                    "experimental.convergence.anchor",
                    "experimental.convergence.loop",
                    "dbg.value",
                    "dbg.declare",
                    "dbg.assign",
                    "dbg.addr",
                    "dbg.label" -> true;
            default -> false;
        };
    }

    public static boolean declaresScopes(String intrinsic) {
        return intrinsic.equals("experimental.noalias.scope.decl");
    }

    public static void checkConvention(Instructions builder, boolean isKernel) {
        if (isKernel) {
            throw builder.refusal("a kernel can be launched but not called");
        }
    }

    public static Refusal onlyAssemblyBranches(Instructions builder) {
        return builder.refusal("callbr is supported only for inline assembly");
    }

    /** Marks what "musttail" stood before. */
    public static @Nullable Node asTailCall(@Nullable Node node) {
        if (node != null && node.is(Op.CALL) && node == node.block().last()) {
            node.addFlags(Flags.MUST_TAIL);
        }
        return node;
    }

    public static void checkHasAddress(Function function, int location) {
        if (!function.intrinsic().isEmpty()) {
            throw new Refusal(location, "the intrinsic " + function + " has no address");
        }
    }

    /** The argument for a metadata string, or for a node that holds one. */
    public static Node text(Function function, Metadata metadata) {
        return function.text((metadata instanceof Metadata.Text ? metadata : metadata.operand(0)).text());
    }

    public static Node call(Instructions builder, Node callee, Detail.CallSite site, Node[] arguments) {
        if (callee.detail() instanceof Function function && function.isKernel()) {
            throw builder.refusal(function + " is a kernel, which can be launched but not called");
        }
        if (!callee.type().isPointer() || callee.type().bits() != 64) {
            throw builder.refusal("a callee cannot have type " + callee.type());
        }
        Type result = site.result().type();
        if (!result.isVoid()) {
            Types.requireSized(result, builder.location());
        }
        Node[] operands = new Node[arguments.length + 1];
        operands[0] = callee;
        for (int i = 0; i < arguments.length; i++) {
            Types.requireSized(site.parameters().get(i).type(), builder.location());
            operands[i + 1] = arguments[i];
        }
        return builder.withDetail(Op.CALL, result, site, operands);
    }

    /** An intrinsic with what its name and attributes say, which a reader can keep for its further calls. */
    public record IntrinsicCallee(
            Function function, @Nullable Type result, boolean givesFirstArgument, int effects) {
        public static IntrinsicCallee of(Function function) {
            String name = function.intrinsic();
            return new IntrinsicCallee(
                    function,
                    fixedResult(name),
                    CallBuilder.givesFirstArgument(name),
                    isAlwaysPure(name) ? 0 : CallBuilder.effects(function.attributes()));
        }
    }

    public static Node intrinsic(Instructions builder, Function callee, Detail.CallSite site, Node[] arguments) {
        return intrinsic(builder, IntrinsicCallee.of(callee), site, arguments);
    }

    public static Node intrinsic(Instructions builder, IntrinsicCallee known, Detail.CallSite site, Node[] arguments) {
        Function callee = known.function;
        checkAgainstDeclaration(builder, callee, site);
        Type type = site.result().type();
        if (known.result != null && !known.result.equals(type)) {
            throw builder.refusal(callee + " cannot give " + Types.describe(type));
        }
        if (known.givesFirstArgument) {
            if (arguments.length == 0 || !arguments[0].type().equals(type)) {
                throw builder.refusal(callee + " must give the type of its first argument");
            }
            return arguments[0];
        }
        Node upgraded = hasQuad(type, arguments)
                ? Quads.intrinsic(builder, callee, type, arguments)
                : Upgrades.of(builder, callee.intrinsic(), type, arguments);
        if (upgraded != null) {
            return upgraded;
        }
        Node node = builder.withDetail(Op.INTRINSIC, type, callee, arguments);
        long alignments = 0;
        for (int i = 0; i < Math.min(arguments.length, Long.BYTES); i++) {
            int alignment = Math.max(1, site.parameters().get(i).alignment());
            alignments |= (long) Integer.numberOfTrailingZeros(alignment) << (8 * i);
        }
        node.setImmediate(alignments);
        node.addFlags(known.effects);
        return node;
    }

    private static boolean givesFirstArgument(String intrinsic) {
        return switch (intrinsic) {
            case "expect",
                    "expect.with.probability",
                    "ssa.copy",
                    "annotation",
                    "ptr.annotation",
                    "launder.invariant.group",
                    "strip.invariant.group" -> true;
            default -> false;
        };
    }

    private static boolean hasQuad(Type result, Node[] arguments) {
        boolean hasQuad = result.scalar().isQuad();
        for (Node argument : arguments) {
            hasQuad |= argument.type().scalar().isQuad();
        }
        return hasQuad;
    }

    /** Legalizing checks the types of an intrinsic, but these are replaced or removed before it. */
    private static @Nullable Type fixedResult(String intrinsic) {
        return switch (intrinsic) {
            case "lifetime.start", "lifetime.end", "memcpy", "memcpy.inline", "memmove", "memset", "memset.inline" ->
                Type.VOID;
            case "amdgcn.groupstaticsize", "amdgcn.wavefrontsize" -> Type.I32;
            default -> null;
        };
    }

    private static void checkAgainstDeclaration(Instructions builder, Function callee, Detail.CallSite site) {
        List<Parameter> declared = callee.parameters();
        int given = site.parameters().size();
        if (callee.isVariadic() ? given < declared.size() : given != declared.size()) {
            throw builder.refusal(callee + " takes " + declared.size() + " arguments, but is given " + given);
        }
        for (int i = 0; i < declared.size(); i++) {
            Type type = site.parameters().get(i).type();
            if (!declared.get(i).type().equals(type)) {
                throw builder.refusal("argument " + (i + 1) + " of " + callee + " must have type "
                        + Types.describe(declared.get(i).type()) + ", but has " + Types.describe(type));
            }
        }
        if (!callee.result().type().equals(site.result().type())) {
            throw builder.refusal(callee + " gives " + callee.result().type() + ", not "
                    + site.result().type());
        }
    }

    /** Simple front ends call these without declaring them, or declare them bare. */
    private static boolean isAlwaysPure(String intrinsic) {
        return switch (intrinsic) {
            case "amdgcn.workitem.id.x", "amdgcn.workitem.id.y", "amdgcn.workitem.id.z" -> true;
            case "amdgcn.workgroup.id.x", "amdgcn.workgroup.id.y", "amdgcn.workgroup.id.z" -> true;
            case "sqrt", "sin", "cos", "exp", "exp2", "log", "log2", "fma", "fmuladd", "fabs", "copysign" -> true;
            case "floor", "ceil", "trunc", "rint", "round", "minnum", "maxnum" -> true;
            case "abs", "smin", "smax", "umin", "umax" -> true;
            default -> false;
        };
    }

    /** Declarations that LLVM wrote say when an intrinsic is pure; others may say nothing, and are taken at their worst. */
    private static int effects(Attributes attributes) {
        boolean isPure = "none".equals(attributes.get("memory")) || attributes.has("readnone");
        if (!isPure || !attributes.has("willreturn")) {
            return Flags.EFFECTS;
        }
        return attributes.has("convergent") ? Flags.CONVERGENT : 0;
    }

    public static Node assembly(
            Instructions builder,
            Detail.AssemblyText text,
            boolean hasSideEffects,
            Detail.CallSite site,
            Map<String, String> attributes,
            Node[] arguments) {
        Node node = builder.withDetail(Op.INLINE_ASM, site.result().type(), text, arguments);
        if (hasSideEffects) {
            node.addFlags(Flags.READS | Flags.WRITES | Flags.PINNED);
        } else if (text.constraints().contains("{memory}") || text.constraints().contains("*")) {
            node.addFlags(Flags.READS | Flags.WRITES);
        }
        if (attributes.containsKey("convergent")) {
            node.addFlags(Flags.CONVERGENT);
        }
        return node;
    }

    /** What stands for the result of an annotation. */
    public static @Nullable Node nothing(Function function, Type type) {
        return type.isVoid() ? null : function.undef(type);
    }
}
