package wavesmith.compiler.machine.finish;

import static wavesmith.compiler.machine.finish.Scoreboard.NO_WAIT;
import static wavesmith.isa.Opcodes.*;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.object.code.CodeBlock;
import wavesmith.isa.Feature;
import wavesmith.isa.Instruction;
import wavesmith.isa.Opcode;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;
import wavesmith.isa.WaitCounter;

/**
 * The counters of a target, by what they count, and the instructions that wait for them. Before gfx12 several kinds of
 * access share one: samples and ray tests count with loads, scalar loads with LDS, and on gfx9 stores with loads too.
 */
final class WaitCounters {
    private static final int SPLIT_LIMIT = 63;
    private static final int SCALAR_LIMIT = 31;
    private static final int RAY_LIMIT = 7;
    private static final int UPPER_COUNT_SHIFT = 8;

    final Scoreboard loads;
    final Scoreboard samples;
    final Scoreboard rays;
    final Scoreboard stores;
    final Scoreboard lds;
    final Scoreboard scalar;
    /** The stores that have yet to read their data, where expcnt counts them. */
    final @Nullable Scoreboard storeData;

    /** Each counter once. */
    final Scoreboard[] all;

    private final Target target;
    private final boolean split;

    WaitCounters(Target target, int slots) {
        this.target = target;
        split = target.has(Feature.SPLIT_WAIT_COUNTERS);
        loads = new Scoreboard(WaitCounter.VM.limit(target), slots);
        lds = new Scoreboard(WaitCounter.LGKM.limit(target), slots);
        stores = target.has(Feature.STORE_COUNTER) ? new Scoreboard(SPLIT_LIMIT, 0) : loads;
        samples = split ? new Scoreboard(SPLIT_LIMIT, slots) : loads;
        rays = split ? new Scoreboard(RAY_LIMIT, slots) : loads;
        scalar = split ? new Scoreboard(SCALAR_LIMIT, slots) : lds;
        storeData = target.has(Feature.STORES_COUNT_AS_EXPORTS)
                ? new Scoreboard(WaitCounter.EXP.limit(target), slots)
                : null;
        if (storeData != null) {
            all = new Scoreboard[] {loads, lds, storeData};
        } else if (split) {
            all = new Scoreboard[] {loads, lds, stores, samples, rays, scalar};
        } else {
            all = stores == loads ? new Scoreboard[] {loads, lds} : new Scoreboard[] {loads, lds, stores};
        }
    }

    boolean anyPending() {
        for (Scoreboard counter : all) {
            if (counter.has(Scoreboard.ANY)) {
                return true;
            }
        }
        return false;
    }

    /** Covers the {@link RegisterEffects#footprint} of each register that is still being loaded. */
    long footprint() {
        return loads.footprint()
                | samples.footprint()
                | rays.footprint()
                | lds.footprint()
                | scalar.footprint()
                | (storeData == null ? 0 : storeData.footprint());
    }

    boolean anyRequired() {
        for (Scoreboard counter : all) {
            if (counter.required() != NO_WAIT) {
                return true;
            }
        }
        return false;
    }

    /** Adds the waits with which a callable function starts. */
    void emitOpeningWait(CodeBlock out) {
        if (split) {
            for (int opcode : new int[] {S_WAIT_LOADCNT_DSCNT, S_WAIT_SAMPLECNT, S_WAIT_BVHCNT, S_WAIT_KMCNT}) {
                if (target.has(Opcode.of(opcode))) {
                    out.add(Instruction.of(opcode));
                }
            }
        } else {
            out.add(Instruction.of(S_WAITCNT).withOffset(WaitCounter.pack(target, 0, 0, 0)));
        }
    }

    /** Adds the instructions that wait for what has been required. */
    void emitWaits(BlockEdit out) {
        if (split) {
            Scoreboard withLds = loads.required() != NO_WAIT ? loads : stores;
            if (lds.required() != NO_WAIT && withLds.required() != NO_WAIT) {
                out.add(Instruction.of(withLds == loads ? S_WAIT_LOADCNT_DSCNT : S_WAIT_STORECNT_DSCNT)
                        .withOffset(withLds.satisfy() << UPPER_COUNT_SHIFT | lds.satisfy()));
            }
            emitWait(loads, S_WAIT_LOADCNT, out);
            emitWait(samples, S_WAIT_SAMPLECNT, out);
            emitWait(rays, S_WAIT_BVHCNT, out);
            emitWait(stores, S_WAIT_STORECNT, out);
            emitWait(lds, S_WAIT_DSCNT, out);
            emitWait(scalar, S_WAIT_KMCNT, out);
            return;
        }
        int exports = storeData == null ? NO_WAIT : storeData.satisfy();
        if (loads.required() != NO_WAIT || lds.required() != NO_WAIT || exports != NO_WAIT) {
            out.add(Instruction.of(S_WAITCNT)
                    .withOffset(WaitCounter.pack(target, loads.satisfy(), exports, lds.satisfy())));
        }
        if (stores.required() != NO_WAIT) {
            out.add(Instruction.of(S_WAITCNT_VSCNT, Operand.sgpr(Operand.NULL, 1))
                    .withOffset(stores.satisfy()));
        }
    }

    private static void emitWait(Scoreboard counter, int opcode, BlockEdit out) {
        if (counter.required() != NO_WAIT) {
            out.add(Instruction.of(opcode).withOffset(counter.satisfy()));
        }
    }

    /** Takes note of a wait that was already in the code. */
    void observe(Instruction wait) {
        int count = wait.offset & 0xffff;
        switch (wait.opcode.id()) {
            case S_WAITCNT -> {
                if (!split) {
                    loads.waitFor(WaitCounter.VM.unpack(target, count));
                    lds.waitFor(WaitCounter.LGKM.unpack(target, count));
                }
            }
            case S_WAITCNT_VSCNT -> stores.waitFor(Operand.isNull(wait.sources[0]) ? count : NO_WAIT);
            case S_WAIT_LOADCNT -> loads.waitFor(count);
            case S_WAIT_SAMPLECNT -> samples.waitFor(count);
            case S_WAIT_BVHCNT -> rays.waitFor(count);
            case S_WAIT_STORECNT -> stores.waitFor(count);
            case S_WAIT_DSCNT -> lds.waitFor(count);
            case S_WAIT_KMCNT -> scalar.waitFor(count);
            case S_WAIT_LOADCNT_DSCNT, S_WAIT_STORECNT_DSCNT -> {
                (wait.opcode.id() == S_WAIT_LOADCNT_DSCNT ? loads : stores).waitFor(count >> UPPER_COUNT_SHIFT);
                lds.waitFor(count & 0xff);
            }
            default -> {}
        }
    }
}
