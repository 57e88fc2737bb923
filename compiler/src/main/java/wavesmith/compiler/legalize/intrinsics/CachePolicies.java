package wavesmith.compiler.legalize.intrinsics;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.legalize.operations.MemoryModel;
import wavesmith.compiler.legalize.operations.NativeAtomics;
import wavesmith.compiler.legalize.operations.SizedBuilder;
import wavesmith.compiler.object.code.Accesses;
import wavesmith.isa.Feature;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Opcode;
import wavesmith.isa.OperandRules;
import wavesmith.isa.Trait;

/** Applies the last operand of a memory intrinsic, which holds cache bits as each generation numbers them. */
final class CachePolicies {
    private static final long VOLATILE = 1L << 31;

    private final SizedBuilder code;
    private final MemoryModel model;
    private @Nullable OperandRules rules;

    CachePolicies(SizedBuilder code, MemoryModel model) {
        this.code = code;
        this.model = model;
    }

    /** Gives an instruction its cache bits and an {@link Access} of this many bytes, or of any number for 0. */
    void apply(IntrinsicCall call, Node node, int bytes) {
        apply(call, call.count() - 1, node, bytes);
    }

    /** The same, where the policy is not the last operand. */
    void apply(IntrinsicCall call, int operand, Node node, int bytes) {
        Opcode opcode = node.opcode();
        long policy = call.immediate(operand);
        long bits = bitsOf((int) policy);
        boolean isAtomic = opcode.has(Trait.ATOMIC);
        if (isAtomic) {
            // The use of the result decides the return bit, and gfx10's atomics have no dlc.
            bits &= code.target().has(Feature.DLC_SKIPS_SHARED_CACHE)
                    ? ~(Modifiers.GLC | Modifiers.DLC)
                    : ~Modifiers.GLC;
            bits |= call.node().uses() > 0 ? Modifiers.GLC : 0;
            NativeAtomics.setReturns(node, call.node().uses() > 0);
        }
        if (bits != 0 && !rules().isCachePolicy(opcode, bits)) {
            throw call.refusal(
                    opcode.has(Trait.NO_RETURN, code.target())
                            ? "cannot give the old value on " + code.target()
                            : "has a cache policy that " + code.target() + " does not have");
        }
        long swizzled = code.target().has(Feature.TEMPORAL_HINTS) ? 64 : 8;
        Access access =
                Access.plain(AddressSpace.GLOBAL, bytes, 1).with((policy & swizzled) != 0 ? Access.SWIZZLED : 0);
        boolean isStore = opcode.has(Trait.STORE);
        boolean isVolatile = (policy & VOLATILE) != 0 && !isAtomic;
        node.setModifiers(node.modifiers() | bits | (isVolatile ? model.volatileBits(isStore) : 0));
        node.setDetail(isVolatile || call.name().contains(".atomic.buffer.") ? access.with(Access.VOLATILE) : access);
        if (isVolatile) {
            model.waitFor(isStore ? Accesses.VECTOR_STORES : Accesses.VECTOR_LOADS);
        }
    }

    private long bitsOf(int policy) {
        boolean hasSystemBit = code.target().has(Feature.SCOPE_CACHE_BITS) && (policy & 16) != 0;
        return switch (code.target().generation()) {
            case GFX6, GFX8, GFX9 ->
                Modifiers.of(Modifiers.GLC | Modifiers.SLC, policy & 3) | (hasSystemBit ? Modifiers.SC1 : 0);
            case GFX10, GFX11 -> Modifiers.of(Modifiers.GLC | Modifiers.SLC | Modifiers.DLC, policy & 7);
            case GFX12 ->
                Modifiers.of(Modifiers.TEMPORAL_HINT | Modifiers.SCOPE, policy & 31)
                        | (code.target().has(Feature.SCALED_OFFSETS) && (policy & 32) != 0
                                ? Modifiers.NON_VOLATILE
                                : 0);
        };
    }

    OperandRules rules() {
        if (rules == null) {
            rules = new OperandRules(code.target());
        }
        return rules;
    }
}
