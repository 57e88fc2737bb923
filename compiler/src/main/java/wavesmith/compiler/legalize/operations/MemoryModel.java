package wavesmith.compiler.legalize.operations;

import static wavesmith.isa.Opcodes.*;

import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.object.code.Accesses;
import wavesmith.isa.Feature;
import wavesmith.isa.Modifiers;

/**
 * The cache bits, waits and cache operations that give accesses and fences their ordering, as the memory model of LLVM's
 * "User Guide for AMDGPU Backend" lays them down.
 */
public final class MemoryModel {
    private static final int VECTOR_MEMORY = Accesses.VECTOR_LOADS | Accesses.VECTOR_STORES;

    /** The temporal hint of targets that have one. */
    private static final int NON_TEMPORAL_HINT = 1;

    private final SizedBuilder code;
    private final boolean hasTemporalHints;
    private final boolean hasScopeBits;

    /** Whether the waves of one workgroup may use different caches. */
    private final boolean workgroupSpansCaches;

    public MemoryModel(SizedBuilder code) {
        this.code = code;
        this.hasTemporalHints = code.target().has(Feature.TEMPORAL_HINTS);
        this.hasScopeBits = code.target().has(Feature.SCOPE_CACHE_BITS);
        this.workgroupSpansCaches =
                code.target().has(Feature.WORKGROUP_PROCESSOR) && !code.target().isCuMode();
    }

    /** No other thread sees private memory, and no other workgroup sees LDS. */
    private static Access.Scope scopeOf(Access access) {
        if (access.space() == AddressSpace.PRIVATE || access.ordering().compareTo(Access.Ordering.MONOTONIC) < 0) {
            return Access.Scope.SINGLE_THREAD;
        }
        boolean isClamped = access.space() == AddressSpace.LDS && reaches(access.scope(), Access.Scope.WORKGROUP);
        return isClamped ? Access.Scope.WORKGROUP : access.scope();
    }

    private static boolean reaches(Access.Scope scope, Access.Scope least) {
        return scope.compareTo(least) >= 0;
    }

    // Cache bits.

    long bitsOfLoadOrStore(Access access, boolean isStore) {
        if (access.space() == AddressSpace.LDS) {
            return 0;
        }
        if (access.ordering().compareTo(Access.Ordering.MONOTONIC) >= 0) {
            return atomicBits(scopeOf(access), isStore);
        }
        long hint = access.is(Access.NONTEMPORAL) ? nonTemporalBits(isStore) : 0;
        if (access.is(Access.VOLATILE)) {
            // Only gfx12 has separate bits for the two.
            return volatileBits(isStore) | (hasTemporalHints ? hint : 0);
        }
        return hint;
    }

    private long atomicBits(Access.Scope scope, boolean isStore) {
        if (hasScopeBits || hasTemporalHints) {
            return scopeBits(scope);
        }
        if (isStore || !leavesFirstCache(scope)) {
            return 0;
        }
        boolean missesSecondCache =
                code.target().has(Feature.DLC_SKIPS_SHARED_CACHE) && reaches(scope, Access.Scope.AGENT);
        return missesSecondCache ? Modifiers.GLC | Modifiers.DLC : Modifiers.GLC;
    }

    private long scopeBits(Access.Scope scope) {
        int level = switch (scope) {
            case SINGLE_THREAD, WAVEFRONT -> 0;
            case WORKGROUP -> hasScopeBits || workgroupSpansCaches ? 1 : 0;
            case CLUSTER -> 1;
            case AGENT -> 2;
            case SYSTEM -> 3;
        };
        if (hasScopeBits) {
            return ((level & 1) != 0 ? Modifiers.SC0 : 0) | ((level & 2) != 0 ? Modifiers.SC1 : 0);
        }
        return Modifiers.of(Modifiers.SCOPE, level);
    }

    public long volatileBits(boolean isStore) {
        return atomicBits(Access.Scope.SYSTEM, isStore)
                | (code.target().has(Feature.DLC_SKIPS_LAST_CACHE) ? Modifiers.DLC : 0);
    }

    private long nonTemporalBits(boolean isStore) {
        return switch (code.target().generation()) {
            case GFX6, GFX8, GFX9 -> hasScopeBits ? Modifiers.NT : Modifiers.GLC | Modifiers.SLC;
            case GFX10 -> Modifiers.SLC | (isStore ? Modifiers.GLC : 0);
            case GFX11 -> Modifiers.SLC | Modifiers.DLC | (isStore ? Modifiers.GLC : 0);
            case GFX12 -> Modifiers.of(Modifiers.TEMPORAL_HINT, NON_TEMPORAL_HINT);
        };
    }

    long bitsOfUpdate(Access access) {
        if (access.space() == AddressSpace.LDS) {
            return 0;
        }
        if (hasTemporalHints) {
            return scopeBits(scopeOf(access));
        }
        return hasScopeBits && scopeOf(access) == Access.Scope.SYSTEM ? Modifiers.SC1 : 0;
    }

    private boolean leavesFirstCache(Access.Scope scope) {
        return reaches(scope, workgroupSpansCaches ? Access.Scope.WORKGROUP : Access.Scope.CLUSTER);
    }

    // Ordering.

    /** What comes before an access that reads, writes or does both. */
    void before(Access access, boolean writes) {
        if (!access.ordering().releases()) {
            return;
        }
        if (writes && ordersGlobal(access)) {
            writeBack(scopeOf(access));
        }
        waitFor(pending(scopeOf(access), ordersGlobal(access), ordersLds(access)));
    }

    /** What follows an access; {@code counted} is the set of {@link Accesses} that it is among in vector memory. */
    void after(Access access, boolean reads, int counted) {
        int space = access.space();
        if (reads && access.ordering().acquires()) {
            boolean mayBeLds = space == AddressSpace.LDS || space == AddressSpace.FLAT;
            int own = pending(scopeOf(access), space != AddressSpace.LDS, mayBeLds && ordersLds(access));
            waitFor(own & (counted | Accesses.LDS));
            if (ordersGlobal(access)) {
                invalidate(scopeOf(access));
            }
        } else if (access.is(Access.VOLATILE)
                && access.ordering() == Access.Ordering.NOT_ATOMIC
                && isVectorMemory(space)) {
            waitFor(counted);
        }
    }

    private static boolean isVectorMemory(int space) {
        return space != AddressSpace.LDS && space != AddressSpace.CONSTANT;
    }

    public void fence(Access access) {
        boolean ordersGlobal = !access.is(Access.SKIPS_GLOBAL);
        if (ordersGlobal && access.ordering().releases()) {
            writeBack(access.scope());
        }
        waitFor(pending(access.scope(), ordersGlobal, ordersLds(access)));
        if (ordersGlobal && access.ordering().acquires()) {
            invalidate(access.scope());
        }
    }

    private static boolean ordersGlobal(Access access) {
        return access.space() != AddressSpace.LDS || !access.is(Access.ONE_ADDRESS_SPACE);
    }

    /** LDS accesses happen in one order for all waves, so they are waited for only to order them against others. */
    private static boolean ordersLds(Access access) {
        return !access.is(Access.ONE_ADDRESS_SPACE | Access.SKIPS_LDS);
    }

    private int pending(Access.Scope scope, boolean ordersGlobal, boolean ordersLds) {
        // RDNA's waves see one another's accesses in order only through their shared cache, which others may not use.
        boolean isUnordered = code.target().has(Feature.STORE_COUNTER)
                ? reaches(scope, Access.Scope.WORKGROUP)
                : leavesFirstCache(scope);
        return (ordersGlobal && isUnordered ? VECTOR_MEMORY : 0)
                | (ordersLds && reaches(scope, Access.Scope.WORKGROUP) ? Accesses.LDS : 0);
    }

    /** Waits for a set of {@link Accesses}. With none, it only keeps accesses from moving across. */
    public void waitFor(int accesses) {
        code.effect(code.has(S_WAITCNT) ? S_WAITCNT : S_WAIT_IDLE, accesses).addFlags(Flags.SOFT_WAIT);
    }

    /** Such a target has several outer caches, so it also writes back for the other waves of its own agent. */
    private boolean mayReorderCacheControl(Access.Scope scope) {
        return code.target().has(Feature.UNORDERED_CACHE_CONTROL) && reaches(scope, Access.Scope.AGENT);
    }

    private void writeBack(Access.Scope scope) {
        if (hasScopeBits && reaches(scope, Access.Scope.AGENT)) {
            code.modified(BUFFER_WBL2, scopeBits(scope));
        } else if (mayReorderCacheControl(scope)) {
            waitFor(VECTOR_MEMORY);
            code.modified(GLOBAL_WB, scopeBits(scope));
        } else if (scope == Access.Scope.SYSTEM && code.has(BUFFER_WBL2)) {
            code.machine(BUFFER_WBL2);
        } else if (scope == Access.Scope.SYSTEM && code.has(GLOBAL_WB)) {
            code.modified(GLOBAL_WB, scopeBits(scope));
        }
    }

    private void invalidate(Access.Scope scope) {
        if (!leavesFirstCache(scope)) {
            return;
        }
        if (hasScopeBits || hasTemporalHints) {
            code.modified(hasScopeBits ? BUFFER_INV : GLOBAL_INV, scopeBits(scope));
            if (mayReorderCacheControl(scope)) {
                waitFor(Accesses.VECTOR_LOADS);
            }
        } else if (!code.has(BUFFER_GL0_INV)) {
            if (scope == Access.Scope.SYSTEM && code.has(BUFFER_INVL2)) {
                code.machine(BUFFER_INVL2);
            }
            code.machine(code.has(BUFFER_WBINVL1_VOL) ? BUFFER_WBINVL1_VOL : BUFFER_WBINVL1);
        } else {
            // A load that is still under way could bring back a line from before the invalidation.
            waitFor(Accesses.VECTOR_LOADS);
            // The outer cache goes first, or the inner one could fill again with stale lines.
            if (reaches(scope, Access.Scope.AGENT)) {
                code.machine(BUFFER_GL1_INV);
            }
            code.machine(BUFFER_GL0_INV);
        }
    }
}
