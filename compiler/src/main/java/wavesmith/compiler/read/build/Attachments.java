package wavesmith.compiler.read.build;

import java.util.List;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;

/** Turns the metadata on an instruction into flags and properties of its node. */
public final class Attachments {
    private Attachments() {}

    public static boolean matters(Keyword kind) {
        return kind.compareTo(Keyword.FPMATH) >= 0;
    }

    public static void apply(Node node, Keyword kind, Metadata value) {
        if (kind == Keyword.FPMATH) {
            float error = Float.intBitsToFloat((int) value.operand(0).number());
            node.addFlags((error >= 1 ? Flags.ULP_1 : 0)
                    | (error >= 2 ? Flags.ULP_2 : 0)
                    | (error >= 2.5 ? Flags.ULP_2_5 : 0));
        } else if (kind == Keyword.LLVM_LOOP) {
            if (node.is(Op.JUMP) || node.is(Op.BRANCH)) {
                readUnrolling(node, value);
            }
        } else if (node.detail() instanceof Access access) {
            boolean isPlainLoad = node.is(Op.LOAD) && access.isSimple();
            node.setDetail(access.with(
                    switch (kind) {
                        case NONTEMPORAL -> Access.NONTEMPORAL;
                        case INVARIANT_LOAD -> isPlainLoad ? Access.INVARIANT | Access.UNCLOBBERED : 0;
                        case AMDGPU_NOCLOBBER -> node.is(Op.LOAD) ? Access.UNCLOBBERED : 0;
                        case AMDGPU_NO_FINE_GRAINED_MEMORY -> Access.NO_FINE_GRAINED_MEMORY;
                        case AMDGPU_NO_REMOTE_MEMORY -> Access.NO_REMOTE_MEMORY;
                        case AMDGPU_IGNORE_DENORMAL_MODE -> Access.IGNORE_DENORMAL_MODE;
                        case NOALIAS_ADDRSPACE -> excludesPrivate(value.operands()) ? Access.NOT_PRIVATE : 0;
                        case MMRA -> node.is(Op.FENCE) ? skippedSpaces(value) : 0;
                        default -> 0;
                    }));
        }
    }

    /** A loop's first operand is itself, and the others are its properties. */
    private static void readUnrolling(Node branch, Metadata loop) {
        List<Metadata> operands = loop.operands();
        for (int i = 1; i < operands.size(); i++) {
            Metadata property = operands.get(i);
            switch (property.operand(0).text()) {
                // The second is what LLVM leaves on the remainders of its own transformations.
                case "llvm.loop.unroll.disable", "llvm.loop.unroll.runtime.disable" -> branch.addFlags(Flags.NO_UNROLL);
                case "llvm.loop.unroll.enable", "llvm.loop.unroll.full" -> branch.addFlags(Flags.UNROLL);
                case "llvm.loop.unroll.count" -> {
                    long factor = Math.clamp(property.operand(1).number(), 1, Integer.MAX_VALUE);
                    branch.addFlags(factor > 1 ? Flags.UNROLL : Flags.NO_UNROLL);
                    branch.setImmediate(factor > 1 ? factor : 0);
                }
                default -> {}
            }
        }
    }

    private static boolean excludesPrivate(List<Metadata> bounds) {
        for (int i = 0; i + 1 < bounds.size(); i += 2) {
            if (bounds.get(i).number() <= AddressSpace.PRIVATE
                    && AddressSpace.PRIVATE < bounds.get(i + 1).number()) {
                return true;
            }
        }
        return false;
    }

    /** The annotation is one tag or a list of them; a fence that names address spaces orders those alone. */
    private static int skippedSpaces(Metadata annotation) {
        int named = 0;
        for (Metadata tag :
                annotation.operand(0) instanceof Metadata.Text ? List.of(annotation) : annotation.operands()) {
            String prefix = tag.operand(0).text();
            if (prefix.equals("amdgpu-synchronize-as") || prefix.equals("amdgpu-as")) {
                named |= switch (tag.operand(1).text()) {
                    case "local" -> Access.SKIPS_LDS;
                    case "global" -> Access.SKIPS_GLOBAL;
                    default -> 0;
                };
            }
        }
        return named == 0 ? 0 : named ^ (Access.SKIPS_LDS | Access.SKIPS_GLOBAL);
    }
}
