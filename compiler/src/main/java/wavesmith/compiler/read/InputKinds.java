package wavesmith.compiler.read;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;
import wavesmith.compiler.ir.Refusal;

/** Recognizes files that are not LLVM IR in UTF-8, to convert them or to say what they are. */
public final class InputKinds {
    private static final int SAMPLE_BYTES = 1 << 16;

    private InputKinds() {}

    /** Text in UTF-16, as Windows shells write it, turned into UTF-8; anything else as it is. */
    public static byte[] asUtf8(byte[] input) {
        boolean isLittle = startsWith(input, "\377\376") || hasAsciiPairs(input, 1);
        if (!isLittle && !startsWith(input, "\376\377") && !hasAsciiPairs(input, 0)) {
            return input;
        }
        Charset charset = isLittle ? StandardCharsets.UTF_16LE : StandardCharsets.UTF_16BE;
        return new String(input, charset).getBytes(StandardCharsets.UTF_8);
    }

    private static boolean hasAsciiPairs(byte[] input, int high) {
        return input.length >= 4
                && input[high] == 0
                && input[high + 2] == 0
                && input[1 - high] > 0
                && input[3 - high] > 0;
    }

    private static boolean startsWith(byte[] input, String magic) {
        for (int i = 0; i < magic.length(); i++) {
            if (i == input.length || input[i] != (byte) magic.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    /** The offset after any byte order mark. */
    static int startOfText(byte[] input) {
        return startsWith(input, "\357\273\277") ? 3 : 0;
    }

    public static boolean isBitcode(byte[] input) {
        return startsWith(input, "BC\300\336") || startsWith(input, "\336\300\27\13");
    }

    static void checkIsText(byte[] input) {
        if (startsWith(input, "\177ELF")
                || startsWith(input, "__CLANG_OFFLOAD_BUNDLE__")
                || startsWith(input, "CCOB")) {
            throw new Refusal(0, "this is compiled code, not LLVM IR", "with clang, -S -emit-llvm writes IR");
        }
        if (startsWith(input, "\3\2#\7")) {
            throw new Refusal(0, "this is SPIR-V, not LLVM IR");
        }
        if (startsWith(input, "\37\213") || startsWith(input, "PK\3\4") || startsWith(input, "(\265/\375")) {
            throw new Refusal(0, "this file is compressed", "unpack it first");
        }
    }

    /** A better reason for a failure, if the text is in another language. */
    static Refusal explain(byte[] input, Refusal refusal) {
        String sample = new String(input, 0, Math.min(input.length, SAMPLE_BYTES), StandardCharsets.ISO_8859_1);
        if (matches(sample, "^\\s*(define|declare|target|source_filename)\\b|^; ModuleID|^@\\S+ = ")) {
            return refusal;
        }
        if (matches(
                sample,
                "^\\s*#\\s*(include|define|pragma)\\b|\\b(__kernel|kernel|__global__|static)\\s+\\w+|\\b(int|void)\\s+\\w+\\s*\\(")) {
            return new Refusal(
                    refusal.location(),
                    "this looks like C, OpenCL or HIP source, not LLVM IR",
                    "turn it into IR first: clang --target=amdgcn-amd-amdhsa -mcpu=PROCESSOR -O3 -S -emit-llvm");
        }
        if (matches(sample, "^\\s*(\\.amdgcn_target|\\.text|\\.globl|s_endpgm)\\b")) {
            return new Refusal(
                    refusal.location(), "this looks like assembly, not LLVM IR", "'wavesmith asm' assembles it");
        }
        if (matches(sample, "\\A\\s*\\{\\s*\"")) {
            return new Refusal(
                    refusal.location(), "this looks like JSON, not LLVM IR", "'wavesmith run' takes launch files");
        }
        return refusal;
    }

    private static boolean matches(String sample, String pattern) {
        return Pattern.compile(pattern, Pattern.MULTILINE).matcher(sample).find();
    }
}
