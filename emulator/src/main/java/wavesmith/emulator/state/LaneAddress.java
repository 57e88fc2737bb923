package wavesmith.emulator.state;

import java.util.Objects;

/** One lane's address, resolved. Loads through it fail where hardware might deliver older data than the emulator holds. */
public record LaneAddress(Wave wave, Region region, long address, Space space) {
    public enum Space {
        GLOBAL,
        LDS,
        SCRATCH
    }

    public static LaneAddress global(Wave wave, long address) {
        return new LaneAddress(wave, wave.workgroup.memory().regionAt(address), address, Space.GLOBAL);
    }

    public static LaneAddress lds(Wave wave, int address) {
        return new LaneAddress(wave, wave.workgroup.lds(), address, Space.LDS);
    }

    public static LaneAddress scratch(Wave wave, int lane, long address) {
        return new LaneAddress(wave, wave.scratch(lane), address, Space.SCRATCH);
    }

    public LaneAddress plus(int bytes) {
        return new LaneAddress(wave, region, address + bytes, space);
    }

    public long load(int bytes) {
        // LDS is handed out in whole dwords at least, and vload3 and its like read the padding.
        boolean padded =
                space == Space.LDS && bytes == Integer.BYTES && address % bytes == 0 && region.contains(address);
        region.stamp(address, bytes, wave.workgroup, false);
        long value = padded ? Integer.toUnsignedLong(region.loadPadded(address)) : region.load(address, bytes);
        region.validate(address, bytes, wave.workgroup, false);
        IssuedAccess reader = access();
        IssuedAccess writer = region.writer(address);
        if (writer != null && writer.precedes(wave)) {
            requireArrived(writer);
            requireFresh(writer, reader);
        }
        return value;
    }

    /** Loads a dword through the scalar cache. It may reach past the region's end. */
    public int loadScalar() {
        region.stamp(address, Integer.BYTES, wave.workgroup, false);
        int value = region.loadPadded(address);
        // Arguments and constants are the same for all workgroups, so they stay in the cache.
        if (region.isWritable()) {
            touch();
        }
        region.validate(address, Integer.BYTES, wave.workgroup, false);
        return value;
    }

    /** Workgroups that run at once would meet out of order at an atomic, so each lets the earlier ones end first. */
    public void awaitTurn() {
        if (space == Space.GLOBAL) {
            wave.workgroup.memory().awaitTurn(wave.workgroup.number());
        }
    }

    public void store(int bytes, long value) {
        region.stamp(address, bytes, wave.workgroup, true);
        region.store(address, bytes, value);
        IssuedAccess access = access();
        // A narrow store is not held against a scalar load of the dword, which may be after the other bytes.
        if (space == Space.LDS || (space == Space.GLOBAL && bytes >= Integer.BYTES)) {
            region.setWriter(address, access);
        }
        region.validate(address, bytes, wave.workgroup, true);
    }

    /** Fails if a scalar load from here could be served by a cache line from before a vector store. */
    public void requireScalarCoherent() {
        IssuedAccess writer = region.writer(address);
        if (writer != null && writer.precedes(wave) && !wave.invalidatesScalarCache) {
            throw new Fault("reads through the scalar cache, which does not see the store by " + writer.origin.get());
        }
    }

    private IssuedAccess access() {
        IssuedAccess access = Objects.requireNonNull(
                space == Space.LDS && wave.ldsAccess != null ? wave.ldsAccess : wave.memoryAccess);
        access.used = true;
        touch();
        return access;
    }

    private void touch() {
        if (wave.touches != null) {
            wave.touches.add(space, address);
        }
    }

    private void requireFresh(IssuedAccess writer, IssuedAccess reader) {
        boolean otherCache = space == Space.GLOBAL && writer.wave != wave.number && wave.workgroup.spansComputeUnits();
        if (otherCache && reader.isCached && wave.barriersAtInvalidation <= writer.barriersAtIssue) {
            throw new Fault(
                    "reads what wave %d stored with %s, through a cache that it has not invalidated since the barrier"
                            .formatted(writer.wave, writer.origin.get()));
        }
    }

    private void requireArrived(IssuedAccess writer) {
        if (writer.wave == wave.number) {
            if (space == Space.LDS && !writer.passesThroughLds && writer.isInFlight()) {
                throw new Fault("missing wait: reads LDS that " + writer.origin.get() + " may not have filled yet");
            }
        } else if ((wave.workgroup.barriers().areOthersInUse()
                        ? writer.isInFlight()
                        : writer.barriersAtCompletion >= wave.barriers)
                && (space == Space.LDS || wave.workgroup.spansComputeUnits())) {
            throw new Fault("missing wait: reads what wave %d stored with %s and did not wait for before the barrier"
                    .formatted(writer.wave, writer.origin.get()));
        }
    }
}
