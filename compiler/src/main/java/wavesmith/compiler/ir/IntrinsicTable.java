package wavesmith.compiler.ir;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The intrinsics whose names may go on with anything, since their signatures tell their types. Where the name of another
 * intrinsic goes on from one of these, as amdgcn.rcp.legacy does, it is listed too.
 */
public final class IntrinsicTable {
    /**
     * The arithmetic that works element by element. Each line has the types, in the letters that {@code IntrinsicCall.expect}
     * explains, and then the names without "llvm.".
     */
    private static final String ELEMENTWISE = """
            F:F    fabs sqrt floor ceil trunc rint nearbyint roundeven round canonicalize exp exp2 exp10 log log2 log10
            F:F    sin cos
            F:FF   minnum maxnum minimum maximum minimumnum maximumnum copysign pow
            F:FFF  fma fmuladd
            F:FN   ldexp
            F:Fn   powi
            B:F#   is.fpclass
            N:F    fptosi.sat fptoui.sat lround llround lrint llrint
            G:Fm   fptrunc.round
            FN:F   frexp
            FF:F   modf sincos
            I:I    ctpop bswap bitreverse
            I:I#   abs ctlz cttz
            I:II   smin smax umin umax uadd.sat usub.sat sadd.sat ssub.sat ushl.sat sshl.sat clmul pdep pext
            I:II#  smul.fix umul.fix sdiv.fix udiv.fix smul.fix.sat umul.fix.sat sdiv.fix.sat udiv.fix.sat
            I:III  fshl fshr
            N:II   ucmp scmp
            IB:II  uadd.with.overflow sadd.with.overflow usub.with.overflow ssub.with.overflow umul.with.overflow
            IB:II  smul.with.overflow
            P:PN   ptrmask
            """;

    /**
     * The types of these depend on an opcode or on operands, so their lowering checks them. Each line has a prefix,
     * and then the names that it goes before.
     */
    private static final String FAMILIES = """
            llvm.: acos annotation arithmetic.fence asin atan atan2 clear_cache convert.from.arbitrary.fp
            llvm.: convert.from.fp16 convert.to.arbitrary.fp convert.to.fp16 cosh expect expect.with.probability
            llvm.: experimental.cttz.elts experimental.get.vector.length experimental.memset.pattern
            llvm.: experimental.vector.compress experimental.vector.extract.last.active experimental.vector.match
            llvm.: frameaddress get.active.lane.mask get.dynamic.area.offset get.fpenv get.fpmode invariant.end
            llvm.: invariant.start is.constant launder.invariant.group lifetime.end lifetime.start load.relative memcpy
            llvm.: memcpy.element.unordered.atomic memcpy.inline memmove memmove.element.unordered.atomic memset
            llvm.: memset.element.unordered.atomic memset.inline objectsize prefetch ptr.annotation read_register
            llvm.: read_volatile_register returnaddress set.fpenv set.fpmode sincospi sinh ssa.copy stackaddress
            llvm.: stackrestore stacksave stepvector strip.invariant.group tan tanh threadlocal.address va_copy va_end
            llvm.: va_start var.annotation write_register write_volatile_register
            llvm.amdgcn.: addrspacecast.nonnull atomic.dec atomic.inc ballot bitop3 class cos dead div.fixup div.fmas
            llvm.amdgcn.: div.scale ds.append ds.consume ds.fadd ds.fmax ds.fmin ds.load.tr16.b128 ds.load.tr4.b64
            llvm.amdgcn.: ds.load.tr6.b96 ds.load.tr8.b64 ds.read.tr16.b64 ds.read.tr4.b64 ds.read.tr6.b96
            llvm.amdgcn.: ds.read.tr8.b64 exp2 fcmp flat.atomic.fadd flat.atomic.fmax flat.atomic.fmax.num
            llvm.amdgcn.: flat.atomic.fmin flat.atomic.fmin.num fmad.ftz fmed3 fract frexp.exp frexp.mant
            llvm.amdgcn.: global.atomic.csub global.atomic.fadd global.atomic.fmax global.atomic.fmax.num
            llvm.amdgcn.: global.atomic.fmin global.atomic.fmin.num global.load.tr.b128 global.load.tr.b64
            llvm.amdgcn.: global.load.tr4.b64 global.load.tr6.b96 icmp inverse.ballot ldexp load.async.to.lds
            llvm.amdgcn.: load.to.lds log log.clamp make.buffer.rsrc mfma.scale.f32.16x16x128.f8f6f4
            llvm.amdgcn.: mfma.scale.f32.32x32x64.f8f6f4 mov.dpp mov.dpp8 mul.i24 mul.u24 permlane.bcast permlane.down
            llvm.amdgcn.: permlane.up permlane.xor permlane16 permlane16.swap permlane16.var permlane64 permlanex16
            llvm.amdgcn.: permlanex16.var rcp rcp.legacy readfirstlane readlane rsq rsq.clamp rsq.legacy s.buffer.load
            llvm.amdgcn.: s.prefetch.data s.prefetch.inst s.quadmask s.sendmsg.rtn s.wqm sbfe set.inactive
            llvm.amdgcn.: set.inactive.chain.arg sffbh sin softwqm sqrt strict.wqm strict.wwm tanh trig.preop ubfe
            llvm.amdgcn.: update.dpp wave.shuffle wmma.bf16.16x16x16.bf16.tied wmma.f16.16x16x16.f16.tied wqm wqm.demote
            llvm.amdgcn.: wqm.vote writelane wwm
            llvm.amdgcn.: cluster.load.b128 cluster.load.b32 cluster.load.b64 flat.load.monitor.b128
            llvm.amdgcn.: flat.load.monitor.b32 flat.load.monitor.b64 global.load.monitor.b128
            llvm.amdgcn.: global.load.monitor.b32 global.load.monitor.b64
            llvm.amdgcn.wave.reduce.: add and fadd fmax fmin fsub max min or sub umax umin xor
            llvm.experimental.constrained.: acos asin atan atan2 ceil cos cosh exp exp2 fadd fcmp fcmps fdiv floor fma
            llvm.experimental.constrained.: fmul fmuladd fpext fptosi fptoui fptrunc frem fsub ldexp llrint llround log
            llvm.experimental.constrained.: log10 log2 lrint lround maximum maxnum minimum minnum nearbyint pow powi
            llvm.experimental.constrained.: rint round roundeven sin sinh sitofp sqrt tan tanh trunc uitofp
            llvm.masked.: compressstore expandload gather load scatter sdiv srem store udiv urem
            llvm.vector.: deinterleave2 deinterleave3 deinterleave4 deinterleave5 deinterleave6 deinterleave7
            llvm.vector.: deinterleave8 extract insert interleave2 interleave3 interleave4 interleave5 interleave6
            llvm.vector.: interleave7 interleave8 partial.reduce.add partial.reduce.fadd reverse splice.left
            llvm.vector.: splice.right
            llvm.vector.reduce.: add and fadd fmax fmaximum fmin fminimum fmul mul or smax smin umax umin xor
            """;

    /** Each of these is raw or structured, and takes its resource as a vector or as a pointer. */
    private static final String BUFFER_OPERATIONS = """
            atomic.buffer.load buffer.atomic.add buffer.atomic.and buffer.atomic.cmpswap buffer.atomic.cond.sub.u32
            buffer.atomic.dec buffer.atomic.fadd buffer.atomic.fmax buffer.atomic.fmin buffer.atomic.inc
            buffer.atomic.or buffer.atomic.smax buffer.atomic.smin buffer.atomic.sub buffer.atomic.sub.clamp.u32
            buffer.atomic.swap buffer.atomic.umax buffer.atomic.umin buffer.atomic.xor buffer.load
            buffer.load.async.lds buffer.load.format buffer.load.lds buffer.store buffer.store.format tbuffer.load
            tbuffer.store
            """;

    private static final Set<String> NAMES = new HashSet<>(1024);

    private static final Map<String, String> SHAPES = new HashMap<>(256);

    static {
        for (String line : ELEMENTWISE.split("\n", 0)) {
            String shape = line.substring(0, line.indexOf(' '));
            for (String name : line.substring(shape.length()).strip().split(" ", 0)) {
                SHAPES.put(name, shape);
                NAMES.add("llvm.".concat(name));
            }
        }
        for (String line : FAMILIES.split("\n", 0)) {
            int colon = line.indexOf(':');
            add(line.substring(0, colon), line.substring(colon + 2));
        }
        for (String kind : List.of("raw.", "raw.ptr.", "struct.", "struct.ptr.")) {
            add("llvm.amdgcn.".concat(kind), BUFFER_OPERATIONS.replace('\n', ' '));
        }
    }

    private IntrinsicTable() {}

    private static void add(String prefix, String names) {
        for (String name : names.split(" ", 0)) {
            NAMES.add(prefix.concat(name));
        }
    }

    /** The types of an intrinsic that works element by element; null for any other. */
    public static @Nullable String elementwiseShape(String intrinsic) {
        return SHAPES.get(intrinsic);
    }

    static boolean contains(String name) {
        return NAMES.contains(name) || isImageAccess(name);
    }

    /** These end with the image's dimensions. */
    private static boolean isImageAccess(String name) {
        return name.startsWith("llvm.amdgcn.image.")
                && switch (name.substring(name.lastIndexOf('.') + 1)) {
                    case "1d", "2d", "3d", "cube", "1darray", "2darray", "2dmsaa", "2darraymsaa", "nortn" -> true;
                    default -> false;
                };
    }
}
