package wavesmith.compiler.fuzz;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.Objects;
import java.util.regex.Pattern;
import wavesmith.compiler.ir.Node;

/** What an operation across lanes gives. The operands of each lane of the wave are null if it takes no part. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record LaneSemantics(String intrinsic, BigInteger[][] lanes, int bits) {
    /** The DPP controls below this permute groups of four. From here, 16 each shift left, shift right and rotate. */
    static final int ROW_SHIFTS = 0x100;

    /** The control after this one mirrors half rows. */
    static final int ROW_MIRROR = 0x140;

    /** Four apart: shift left, rotate left, shift right and rotate right, by one lane. */
    static final int WAVE_SHIFTS = 0x130;

    /** Each row gets the last lane of the row before it; with the next control, the upper half gets lane 31. */
    static final int ROW_BROADCAST = 0x142;

    /** Sixteen controls name the lane that a row shares, and the next sixteen a mask that flips a lane's number. */
    static final int ROW_SHARE = 0x150;

    private static final String REDUCTION = "amdgcn.wave.reduce.";

    private static final Pattern NAMES = Pattern.compile(
            "amdgcn\\.(s\\.barrier|\\w+lane|ballot|\\w+\\.dpp8?|permlane.*|(mbcnt|ds|wave\\.reduce)\\..*)");

    static boolean covers(String intrinsic) {
        return intrinsic.startsWith("amdgcn.") && NAMES.matcher(intrinsic).matches();
    }

    static BigInteger[][] results(Node node, BigInteger[][][] operands) {
        BigInteger[][] lanes = new BigInteger[operands.length][];
        for (int lane = 0; lane < lanes.length; lane++) {
            BigInteger[][] own = operands[lane];
            if (own != null) {
                lanes[lane] = new BigInteger[own.length];
                Arrays.setAll(
                        lanes[lane], i -> Memory.joined(own[i], node.arg(i).type()));
            }
        }
        LaneSemantics semantics =
                new LaneSemantics(node.intrinsic(), lanes, node.type().bits());
        BigInteger[][] results = new BigInteger[lanes.length][];
        Arrays.setAll(
                results, lane -> lanes[lane] == null ? null : Memory.split(semantics.resultIn(lane), node.type()));
        return results;
    }

    private BigInteger resultIn(int lane) {
        BigInteger[] own = lanes[lane];
        return switch (intrinsic) {
            case "amdgcn.s.barrier" -> BigInteger.ZERO;
            case "amdgcn.readfirstlane" -> firstOperands()[0];
            case "amdgcn.readlane" -> lanes[own[1].intValueExact()][0];
            case "amdgcn.writelane" -> own[own[1].intValueExact() == lane ? 0 : 2];
            case "amdgcn.ballot" -> ballot();
            case "amdgcn.mbcnt.lo" -> countBelow(own, Math.min(lane, 32));
            case "amdgcn.mbcnt.hi" -> countBelow(own, Math.max(lane - 32, 0));
            case "amdgcn.ds.bpermute" -> operandOrZero(own[0].intValueExact() / 4 % lanes.length, 1);
            case "amdgcn.ds.swizzle" -> {
                int masks = own[1].intValueExact();
                yield operandOrZero((lane & 32) | ((((lane & masks) | (masks >> 5)) ^ (masks >> 10)) & 31), 0);
            }
            case "amdgcn.update.dpp" -> rowMove(lane, own);
            case "amdgcn.mov.dpp8" -> lanes[(lane & -8) + (own[1].intValue() >> (3 * (lane % 8)) & 7)][0];
            case "amdgcn.permlane16" -> lanes[(lane & -16) + selected(lane, own)][1];
            case "amdgcn.permlanex16" -> lanes[((lane & -16) ^ 16) + selected(lane, own)][1];
            case "amdgcn.permlane64" -> lanes[lane ^ 32][0];
            default -> Semantics.reduced(intrinsic.substring(REDUCTION.length()), firstOperands(), bits);
        };
    }

    private BigInteger[] firstOperands() {
        return Arrays.stream(lanes)
                .filter(Objects::nonNull)
                .map(lane -> lane[0])
                .toArray(BigInteger[]::new);
    }

    private BigInteger ballot() {
        long mask = 0;
        for (int lane = 0; lane < lanes.length; lane++) {
            mask |= operandOrZero(lane, 0).longValue() << lane;
        }
        return BigInteger.valueOf(mask);
    }

    private static BigInteger countBelow(BigInteger[] own, int position) {
        return own[1].add(BigInteger.valueOf(Integers.wrap(own[0], position).bitCount()));
    }

    private BigInteger operandOrZero(int lane, int index) {
        return lanes[lane] == null ? BigInteger.ZERO : lanes[lane][index];
    }

    private BigInteger rowMove(int lane, BigInteger[] own) {
        if (!own[3].testBit(lane / 16) || !own[4].testBit(lane % 16 / 4)) {
            return own[0];
        }
        int from = sourceLane(own[2].intValueExact(), lane);
        BigInteger[] source = from < 0 || from >= lanes.length ? null : lanes[from];
        return source != null ? source[1] : own[5].signum() != 0 ? BigInteger.ZERO : own[0];
    }

    private static int selected(int lane, BigInteger[] own) {
        return own[2 + lane % 16 / 8].intValue() >> (4 * (lane % 8)) & 15;
    }

    private static int sourceLane(int control, int lane) {
        return switch (control) {
            case WAVE_SHIFTS -> lane + 1;
            case WAVE_SHIFTS + 4 -> (lane + 1) & 63;
            case WAVE_SHIFTS + 8 -> lane - 1;
            case WAVE_SHIFTS + 12 -> (lane - 1) & 63;
            case ROW_BROADCAST -> (lane & -16) - 1;
            case ROW_BROADCAST + 1 -> (lane & -32) - 1;
            default -> {
                int inRow = sourceInRow(control, lane % 16);
                yield inRow < 0 || inRow > 15 ? -1 : (lane & -16) + inRow;
            }
        };
    }

    private static int sourceInRow(int control, int lane) {
        if (control < ROW_SHIFTS) {
            return (lane & -4) + (control >> (2 * (lane % 4)) & 3);
        }
        return switch ((control - ROW_SHIFTS) / 16) {
            case 0 -> lane + control % 16;
            case 1 -> lane - control % 16;
            case 2 -> (lane - control) & 15;
            case 5 -> control % 16;
            case 6 -> lane ^ (control % 16);
            default -> lane ^ (control == ROW_MIRROR ? 15 : 7);
        };
    }
}
