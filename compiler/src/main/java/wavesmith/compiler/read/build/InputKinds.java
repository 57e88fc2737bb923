package wavesmith.compiler.read.build;

import static wavesmith.isa.file.TextEncoding.startsWith;

import wavesmith.compiler.ir.Refusal;
import wavesmith.isa.file.FileKind;

/** Tells the forms of LLVM IR apart, and says what a file is that turns out to be neither. */
public final class InputKinds {
    private InputKinds() {}

    /** The offset after any byte order mark. */
    public static int startOfText(byte[] input) {
        return startsWith(input, "\357\273\277") ? 3 : 0;
    }

    public static boolean isBitcode(byte[] input) {
        return startsWith(input, "BC\300\336") || startsWith(input, "\336\300\27\13");
    }

    /** A better reason for a failure, if the file is of another kind. */
    public static Refusal explain(byte[] input, Refusal refusal) {
        FileKind kind = FileKind.of(input);
        return kind == null || kind == FileKind.LLVM_IR
                ? refusal
                : new Refusal(refusal.location(), kind.inPlaceOf("LLVM IR"), kind.advice());
    }
}
