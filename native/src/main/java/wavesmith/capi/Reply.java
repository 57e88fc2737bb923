package wavesmith.capi;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import wavesmith.cli.io.InputError;
import wavesmith.compiler.CompileException;
import wavesmith.compiler.KernelResources;
import wavesmith.isa.AssemblyException;
import wavesmith.isa.file.Printable;

/**
 * The fields that {@code wavesmith.c} reads. A number takes eight bytes. A text is its size, its bytes, and one to eight
 * zeros up to a multiple of eight. The first field is a {@code wavesmith_error_kind}, or zero.
 */
final class Reply {
    private static final int BAD_INPUT = 1;
    private static final int BAD_USAGE = 2;
    private static final int FAULT = 4;

    private final ByteArrayOutputStream fields = new ByteArrayOutputStream();

    private Reply() {}

    static Reply success() {
        return new Reply().number(0);
    }

    static Reply code(List<KernelResources> kernels, byte[] object) {
        Reply reply = success().number(kernels.size());
        for (KernelResources kernel : kernels) {
            reply.text(kernel.name())
                    .number(kernel.vgprs())
                    .number(kernel.agprs())
                    .number(kernel.sgprs())
                    .number(kernel.ldsBytes())
                    .number(kernel.scratchBytes())
                    .number(kernel.usesDynamicStack() ? 1 : 0)
                    .number(kernel.occupancy());
        }
        return reply.text(object);
    }

    static byte[] refusal(CompileException e) {
        return error(BAD_INPUT, e.getMessage(), e.reason(), e.file(), e.line(), e.column());
    }

    static byte[] refusal(String file, AssemblyException e) {
        String reason = Printable.report(String.valueOf(e.getMessage()));
        String message = new InputError(file, e.line(), e.column(), reason).report();
        return error(BAD_INPUT, message, reason, file, e.line(), e.column());
    }

    static byte[] badInput(String file, String reason) {
        return error(BAD_INPUT, new InputError(file, reason).report(), reason, file, 0, 0);
    }

    static byte[] badUsage(String reason) {
        return error(BAD_USAGE, "error: " + Printable.report(reason), reason, "", 0, 0);
    }

    static byte[] fault(String file, Throwable problem) {
        String note = "\n  note: this is a fault in Wavesmith; please report it with the input";
        return error(
                FAULT, Printable.line(file + ": internal error: " + problem) + note, problem.toString(), file, 0, 0);
    }

    private static byte[] error(int kind, String message, String reason, String file, int line, int column) {
        return new Reply()
                .number(kind)
                .text(message)
                .text(reason)
                .text(file)
                .number(line)
                .number(column)
                .bytes();
    }

    Reply number(long value) {
        fields.writeBytes(ByteBuffer.allocate(Long.BYTES)
                .order(ByteOrder.nativeOrder())
                .putLong(value)
                .array());
        return this;
    }

    Reply text(String text) {
        return text(text.getBytes(UTF_8));
    }

    private Reply text(byte[] text) {
        number(text.length);
        fields.writeBytes(text);
        fields.writeBytes(new byte[Long.BYTES - text.length % Long.BYTES]);
        return this;
    }

    byte[] bytes() {
        return fields.toByteArray();
    }
}
