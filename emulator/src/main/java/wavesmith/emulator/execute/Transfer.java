package wavesmith.emulator.execute;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.ObjIntConsumer;
import wavesmith.emulator.state.Fault;
import wavesmith.emulator.state.LaneAddress;
import wavesmith.emulator.state.Registers;
import wavesmith.emulator.state.Wave;

/** Loads and stores between vector registers and any memory. */
final class Transfer {
    /**
     * At most a dword of a lane's data.
     *
     * @param register its index in {@link Registers}
     * @param distance the bytes from the lane's address
     */
    record Piece(int register, int distance) {}

    private Transfer() {}

    /** Returns the pieces of a register tuple that lies in memory from a distance on. */
    static List<Piece> pieces(int tuple, int distance) {
        List<Piece> pieces = new ArrayList<>();
        for (int register : Registers.of(tuple)) {
            pieces.add(new Piece(register, distance + Integer.BYTES * pieces.size()));
        }
        return pieces;
    }

    static Operation load(LaneAddressing addressing, List<Piece> pieces, OpcodeName mnemonic) {
        DataType type = mnemonic.result();
        int bytes = Math.min(type.bits() / Byte.SIZE, Integer.BYTES);
        boolean half = mnemonic.stem().contains("d16");
        int shift = mnemonic.stem().endsWith("hi") ? 16 : 0;
        return eachLane((wave, lane) -> {
            // The result may overwrite the address, so nothing is written until all is read.
            long[] values = wave.staging[0];
            for (int i = 0; i < pieces.size(); i++) {
                LaneAddress place = addressing.locate(wave, lane, pieces.get(i).distance, bytes);
                values[i] = place == null ? 0 : type.extend(place.load(bytes));
            }
            int kept = half && !wave.workgroup.sramEcc() ? ~(0xffff << shift) : 0;
            for (int i = 0; i < pieces.size(); i++) {
                int[] words = wave.vector(pieces.get(i).register);
                words[lane] = half ? (words[lane] & kept) | (char) values[i] << shift : (int) values[i];
            }
        });
    }

    static Operation store(LaneAddressing addressing, List<Piece> pieces, OpcodeName mnemonic) {
        int bytes = Math.min(mnemonic.result().bits() / Byte.SIZE, Integer.BYTES);
        int shift = mnemonic.stem().endsWith("hi") ? 16 : 0;
        return eachLane((wave, lane) -> {
            for (Piece piece : pieces) {
                LaneAddress place = addressing.locate(wave, lane, piece.distance, bytes);
                if (place != null) {
                    place.store(bytes, wave.vector(piece.register)[lane] >>> shift);
                }
            }
        });
    }

    /** Each lane in turn loads all its dwords, and then stores others in their places. */
    static Operation exchange(LaneAddressing addressing, List<Piece> loaded, List<Piece> stored) {
        return eachLane((wave, lane) -> {
            List<LaneAddress> places = loaded.stream()
                    .map(piece -> Objects.requireNonNull(addressing.locate(wave, lane, piece.distance, Integer.BYTES)))
                    .toList();
            long[] old = places.stream()
                    .mapToLong(place -> place.load(Integer.BYTES))
                    .toArray();
            for (int i = 0; i < old.length; i++) {
                places.get(i).store(Integer.BYTES, wave.vector(stored.get(i).register)[lane]);
            }
            for (int i = 0; i < old.length; i++) {
                wave.vector(loaded.get(i).register)[lane] = (int) old[i];
            }
        });
    }

    /** Each lane's data goes to LDS at M0, after that of the lanes before it. */
    static Operation loadToLds(LaneAddressing addressing, DataType type, int offset) {
        int bytes = Math.min(type.bits() / Byte.SIZE, Integer.BYTES);
        int dwords = Math.ceilDiv(type.bits(), Integer.SIZE);
        int stride = dwords == 1 ? 4 : 16;
        return eachLane((wave, lane) -> {
            for (int distance = 0; distance < Integer.BYTES * dwords; distance += Integer.BYTES) {
                LaneAddress place = addressing.locate(wave, lane, distance, bytes);
                long value = place == null ? 0 : type.extend(place.load(bytes));
                LaneAddress.lds(wave, (wave.m0() & 0x3_ffff) + offset + stride * lane + distance)
                        .store(Integer.BYTES, value);
            }
        });
    }

    /** Returns an operation that visits the active lanes in order, and names the one that fails. */
    static Operation eachLane(ObjIntConsumer<Wave> action) {
        return wave -> {
            for (long left = wave.exec(); left != 0; left &= left - 1) {
                int lane = Long.numberOfTrailingZeros(left);
                if (wave.touches != null) {
                    wave.touches.lane = lane;
                }
                try {
                    action.accept(wave, lane);
                } catch (Fault fault) {
                    throw new Fault(fault.reason() + " (lane " + lane + ")");
                }
            }
        };
    }
}
