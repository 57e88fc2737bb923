package wavesmith.isa.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Arrays;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The kinds of file that get passed by mistake, each with what to do about it. A reader asks only after it has failed, so
 * a wrong guess can never refuse a good file. The first kind that matches wins.
 */
public enum FileKind {
    CODE_OBJECT(
            "is a code object",
            "\\A\\x7fELF.{14}\\xe0\\x00",
            "'wavesmith disasm' lists it, and a launch file can name it as \"code\"; with clang, -emit-llvm writes IR"),
    HOST_CODE(
            "is compiled code for another processor",
            "\\A(\\x7fELF|MZ.\\x00|\\xcf\\xfa\\xed\\xfe|!<arch>\\n)",
            Advice.DEVICE_IR),
    OFFLOAD_BUNDLE(
            "is an offload bundle",
            "\\A(CCOB|\\x10\\xff\\x10\\xad|\\s{0,9}(; |# )?__CLANG_OFFLOAD_BUNDLE__)",
            "have clang write one target's code alone, with --cuda-device-only --no-gpu-bundle-output"),
    BITCODE("is LLVM bitcode", "\\A(BC\\xc0\\xde|\\xde\\xc0\\x17\\x0b)", Advice.COMPILE),
    SPIR_V("is SPIR-V", "\\A(\\x03\\x02#\\x07|; SPIR-V\\b)", "compile its source with " + Advice.CLANG),
    NUMPY("is a NumPy array", "\\A\\x93NUMPY", "a launch file passes it as {\"buffer\": {\"npy\": \"FILE\"}}"),
    COMPRESSED(
            "is a compressed file",
            "\\A(\\x1f\\x8b|PK\\x03\\x04|\\(\\xb5/\\xfd|\\xfd7zXZ|BZh\\d1AY)",
            "unpack it first"),
    UNMARKED_UTF_16("is UTF-16 without a byte order mark", "\\A\\x00?([\\t-~]\\x00){4}", "save it as UTF-8"),
    LFS_POINTER("is a Git LFS pointer", "\\Aversion \\S{1,9}git-lfs", "'git lfs pull' fetches the file itself"),
    WEB_PAGE("is a web page", "(?i)\\A\\s*+<(!doctype html|html)", "download the raw file"),
    LLVM_IR(
            "looks like LLVM IR",
            "^[ \\t]*+(define|declare|target|source_filename)\\b|^; ModuleID|^[@%]\\S++ = (?!\\w++\\.)",
            Advice.COMPILE),
    JSON("looks like JSON", "\\A\\s*+\\{\\s*+\"", "'wavesmith run' takes launch files"),
    PTX("looks like NVIDIA's PTX", "^\\.target sm_\\d", "compile its source for an AMD GPU, as HIP or OpenCL"),
    ASSEMBLY(
            "looks like assembly",
            "^[ \\t]*+(\\.amdgcn_target|\\.text|\\.globl|s_endpgm)\\b",
            "'wavesmith asm' assembles it"),
    MLIR(
            "looks like MLIR",
            "^[ \\t]*+(module( attributes)? \\{|(tt|func|llvm|gpu)\\.func )",
            "lower it to LLVM IR first; Triton keeps that as kernel.asm[\"llir\"]"),
    PYTHON(
            "looks like Python source",
            "^(@triton\\.|import \\w|from [\\w.]++ import |def \\w++\\()",
            "Triton turns its kernels into LLVM IR, which it keeps as kernel.asm[\"llir\"]"),
    SOURCE(
            "looks like C, OpenCL or HIP source",
            "^[ \\t]*+#[ \\t]*+(include[ \\t]*+[<\"]|(define|pragma)[ \\t])|^[^;\\n"
                    + "]{0,80}?\\b((__kernel|kernel|__global__)\\s++void|(int|void)\\s++\\w++\\s*+\\()",
            "turn it into IR first: " + Advice.CLANG);

    private static final int SAMPLE_BYTES = 1 << 16;

    private static final class Advice {
        static final String CLANG = "clang --target=amdgcn-amd-amdhsa -mcpu=PROCESSOR -O3 -S -emit-llvm";
        static final String COMPILE =
                "'wavesmith compile' makes a code object of it, and a launch file can name it as \"code\"";
        static final String DEVICE_IR = "compile the source for the GPU: " + CLANG;
    }

    private final String verdict;
    private final String sign;
    private final String advice;

    FileKind(String verdict, String sign, String advice) {
        this.verdict = verdict;
        this.sign = sign;
        this.advice = advice;
    }

    /** What a file seems to be; null if nothing tells. */
    public static @Nullable FileKind of(byte[] file) {
        byte[] start = TextEncoding.asUtf8(Arrays.copyOf(file, Math.min(file.length, SAMPLE_BYTES)));
        String sample = new String(start, ISO_8859_1).replaceFirst("\\A\357\273\277", "");
        for (FileKind kind : values()) {
            if (Pattern.compile(kind.sign, Pattern.MULTILINE | Pattern.DOTALL)
                    .matcher(sample)
                    .find()) {
                return kind;
            }
        }
        return null;
    }

    /** The cause of an error, such as "this is SPIR-V, not LLVM IR". */
    public String inPlaceOf(String wanted) {
        return "this " + verdict + ", not " + wanted;
    }

    /** How to use such a file, or how to make the right one. */
    public String advice() {
        return advice;
    }

    /** The cause, and the advice as a note under it. */
    public String report(String wanted) {
        return inPlaceOf(wanted) + "\n  note: " + advice;
    }
}
