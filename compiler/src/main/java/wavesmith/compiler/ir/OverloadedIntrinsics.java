package wavesmith.compiler.ir;

import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The intrinsics whose names may go on with anything, since their signatures tell their types. Where the name of another
 * intrinsic goes on from one of these, as amdgcn.rcp.legacy does, it is listed too.
 */
final class OverloadedIntrinsics {
    /** Each line has a prefix, and then the names that it goes before. */
    private static final String FAMILIES = """
            llvm.: abs acos annotation arithmetic.fence asin atan atan2 bitreverse bswap canonicalize ceil clear_cache
            llvm.: clmul convert.from.arbitrary.fp convert.from.fp16 convert.to.arbitrary.fp convert.to.fp16 copysign
            llvm.: cos cosh ctlz ctpop cttz exp exp10 exp2 expect expect.with.probability experimental.cttz.elts
            llvm.: experimental.get.vector.length experimental.memset.pattern experimental.vector.compress
            llvm.: experimental.vector.extract.last.active experimental.vector.match fabs floor fma fmuladd fptosi.sat
            llvm.: fptoui.sat fptrunc.round frameaddress frexp fshl fshr get.active.lane.mask get.dynamic.area.offset
            llvm.: get.fpenv get.fpmode invariant.end invariant.start is.constant is.fpclass launder.invariant.group
            llvm.: ldexp lifetime.end lifetime.start llrint llround load.relative log log10 log2 lrint lround maximum
            llvm.: maximumnum maxnum memcpy memcpy.element.unordered.atomic memcpy.inline memmove
            llvm.: memmove.element.unordered.atomic memset memset.element.unordered.atomic memset.inline minimum
            llvm.: minimumnum minnum modf nearbyint objectsize pdep pext pow powi prefetch ptr.annotation ptrmask
            llvm.: read_register read_volatile_register returnaddress rint round roundeven sadd.sat sadd.with.overflow
            llvm.: scmp sdiv.fix sdiv.fix.sat set.fpenv set.fpmode sin sincos sincospi sinh smax smin smul.fix
            llvm.: smul.fix.sat smul.with.overflow sqrt ssa.copy sshl.sat ssub.sat ssub.with.overflow stackaddress
            llvm.: stackrestore stacksave stepvector strip.invariant.group tan tanh threadlocal.address trunc uadd.sat
            llvm.: uadd.with.overflow ucmp udiv.fix udiv.fix.sat umax umin umul.fix umul.fix.sat umul.with.overflow
            llvm.: ushl.sat usub.sat usub.with.overflow va_copy va_end va_start var.annotation write_register
            llvm.: write_volatile_register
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

    static {
        for (String line : FAMILIES.split("\n", 0)) {
            int colon = line.indexOf(':');
            add(line.substring(0, colon), line.substring(colon + 2));
        }
        for (String kind : List.of("raw.", "raw.ptr.", "struct.", "struct.ptr.")) {
            add("llvm.amdgcn.".concat(kind), BUFFER_OPERATIONS.replace('\n', ' '));
        }
    }

    private OverloadedIntrinsics() {}

    private static void add(String prefix, String names) {
        for (String name : names.split(" ", 0)) {
            NAMES.add(prefix.concat(name));
        }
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
