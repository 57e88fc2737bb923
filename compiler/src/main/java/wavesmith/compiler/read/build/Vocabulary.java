package wavesmith.compiler.read.build;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import wavesmith.compiler.ir.Refusal;

/**
 * The attributes, operand bundles and module-wide metadata of LLVM 14 to 23. Each is honoured, harmless or refused, and
 * so is what LLVM may add: a name is passed over only where its kind cannot change a result. The flags of an instruction
 * and metadata on it are of such a kind, since LLVM's optimizer may drop them too.
 */
public final class Vocabulary {
    public static final String DENORMAL_ENVIRONMENT = "denormal_fpenv";

    /**
     * The attributes that are written without quotes, in the order of their numbers in bitcode. The extensions, inreg,
     * byval, byref, elementtype, denormal_fpenv, convergent and naked are honoured, and {@link #isRefused} names a few. The
     * rest are promises, hints, or requests for checks that a right program passes.
     */
    private static final List<String> KEYWORDS = words("""
            align alwaysinline byval inlinehint inreg minsize naked nest noalias nobuiltin nocapture noduplicate
            noimplicitfloat noinline nonlazybind noredzone noreturn nounwind optsize readnone readonly returned
            returns_twice signext alignstack ssp sspreq sspstrong sret sanitize_address sanitize_thread
            sanitize_memory uwtable zeroext builtin cold optnone inalloca nonnull jumptable dereferenceable
            dereferenceable_or_null convergent safestack argmemonly swiftself swifterror norecurse inaccessiblememonly
            inaccessiblemem_or_argmemonly allocsize writeonly speculatable strictfp sanitize_hwaddress nocf_check
            optforfuzzing shadowcallstack speculative_load_hardening immarg willreturn nofree nosync sanitize_memtag
            preallocated nomerge null_pointer_is_valid noundef byref mustprogress nocallback hot noprofile
            vscale_range swiftasync nosanitize_coverage elementtype disable_sanitizer_instrumentation
            nosanitize_bounds allocalign allocptr allockind presplitcoroutine fn_ret_thunk_extern skipprofile memory
            nofpclass optdebug writable coro_only_destroy_when_complete dead_on_unwind range
            sanitize_numerical_stability initializes hybrid_patchable sanitize_realtime sanitize_realtime_blocking
            coro_elide_safe noext nodivergencesource sanitize_type captures dead_on_return sanitize_alloc_token
            nocreateundeforpoison denormal_fpenv nooutline flatten noipa
            """);

    private static final Set<String> KEYWORD_SET = new HashSet<>(KEYWORDS);

    /** What follows "amdgpu-" in the attributes that the compiler acts on. */
    private static final String HONOURED = """
            32bit-address-high-bits agpr-alloc dx10-clamp flat-work-group-size ieee implicitarg-num-bytes lds-size
            num-sgpr num-vgpr tg-split waves-per-eu
            """;

    /** Promises that something is not used. Some tests of LLVM spell the ids with one more hyphen. */
    private static final String WAIVERS = """
            no-agpr no-cluster-id-x no-cluster-id-y no-cluster-id-z no-completion-action no-default-queue
            no-dispatch-id no-dispatch-ptr no-flat-scratch-init no-fwd-progress no-heap-ptr no-hostcall-ptr
            no-implicitarg-ptr no-lds-kernel-id no-multigrid-sync-arg no-queue-ptr no-work-group-id-x
            no-work-group-id-y no-work-group-id-z no-work-item-id-x no-work-item-id-y no-work-item-id-z
            no-workgroup-id-x no-workgroup-id-y no-workgroup-id-z no-workitem-id-x no-workitem-id-y no-workitem-id-z
            no-wwm
            """;

    /** Permissions, tuning, notes between LLVM's passes, and what concerns only shaders or clusters. */
    private static final String HARMLESS = """
            calls cluster-dims color-export depth-export elide-module-lds expand-waitcnt-profiling
            expert-scheduling-mode gds-size git-ptr-high lib-fun max-memory-clause max-memory-cluster-dwords
            max-num-workgroups memory-bound post-ra-direction post-sched-strategy promote-alloca-to-vector-max-regs
            promote-alloca-to-vector-vgpr-ratio sched-strategy sgpr-hazard-boundary-cull sgpr-hazard-mem-wait-cull
            sgpr-hazard-mem-wait-cull-threshold sgpr-hazard-wait stack-objects unroll-threshold unsafe-fp-atomics
            wave-limiter wave-priority-threshold
            """;

    private static final String TARGET_PREFIX = "amdgpu-";
    private static final Set<String> OF_TARGET = new HashSet<>(words(HONOURED + WAIVERS + HARMLESS));

    private Vocabulary() {}

    private static List<String> words(String text) {
        return List.of(text.replace('\n', ' ').split(" ", 0));
    }

    public static Refusal unknown(String what, int location) {
        return new Refusal(location, what + " is not known, and may change results", LlvmVersions.MAY_BE_NEWER);
    }

    /** The attribute that has a number in bitcode. */
    public static String keyword(long number, int location) {
        if (number < 1 || number > KEYWORDS.size()) {
            throw unknown("the attribute number " + number, location);
        }
        return KEYWORDS.get((int) number - 1);
    }

    public static void checkKeyword(String name, int location) {
        if (!KEYWORD_SET.contains(name)) {
            throw unknown("the attribute " + name, location);
        } else if (isRefused(name)) {
            throw ModuleBuilder.unsupported("the attribute " + name, location);
        }
    }

    private static boolean isRefused(String keyword) {
        return switch (keyword) {
            case "inalloca", "preallocated", "returns_twice", "presplitcoroutine" -> true;
            default -> false;
        };
    }

    /**
     * Checks an attribute in quotes, and gives its value as LLVM 22 has it. A front end may make up its own, which no back
     * end reads; those of other targets mean nothing here either.
     */
    public static String checkString(String name, String value, int location) {
        boolean isSupported = switch (name) {
            case "instrument-function-entry",
                    "instrument-function-entry-inlined",
                    "instrument-function-exit",
                    "instrument-function-exit-inlined",
                    "trap-func-name",
                    "enqueued-block",
                    "amdgpu-hidden-argument" -> false;
            case "amdgpu-dynamic-vgpr-block-size" -> value.equals("0");
            default -> {
                if (name.startsWith(TARGET_PREFIX) && !OF_TARGET.contains(name.substring(TARGET_PREFIX.length()))) {
                    throw unknown("the attribute \"" + name + "\"", location);
                }
                yield true;
            }
        };
        if (!isSupported) {
            throw new Refusal(location, "the attribute \"" + name + "\" is not supported");
        }
        return value.isEmpty() && name.equals("uniform-work-group-size") ? "true" : value;
    }

    /** For a call of anything but an annotation. Lanes always meet again as early as they can, as the tokens ask. */
    public static void checkBundle(String tag, int location) {
        if (!tag.equals("convergencectrl")) {
            throw new Refusal(location, "the operand bundle \"" + tag + "\" is not supported");
        }
    }

    /** For a module flag or named metadata that is not honoured. Only the target's own can change its code. */
    static void checkModuleSetting(String what, String name, int location) {
        boolean isHarmless = switch (name) {
            // Clang has lowered printf already, and every kernel that may need the buffer for host calls gets it.
            case "amdgpu_printf_kind", "amdgpu_hostcall" -> true;
            // The strict mode is the one that code always gets.
            case "amdgpu.buffer.oob.mode", "amdgpu.tbuffer.oob.mode" -> true;
            case "amdgpu.pal.metadata", "amdgpu.pal.metadata.msgpack" -> true;
            default -> !name.startsWith("amdgpu") && !name.startsWith("amdhsa");
        };
        if (!isHarmless) {
            throw unknown(what + " " + name, location);
        }
    }

    /** For a word after a variable's initial value. */
    public static void checkVariableProperty(String name, int location) {
        switch (name) {
            case "code_model",
                    "no_sanitize_address",
                    "no_sanitize_hwaddress",
                    "sanitize_address_dyninit",
                    "sanitize_memtag" -> {}
            default -> throw unknown("the property " + name, location);
        }
    }
}
