package wavesmith.compiler.object.code;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import wavesmith.isa.Instruction;
import wavesmith.isa.object.SymbolNames;
import wavesmith.isa.text.Printer;

/** Writes physical code as assembly text, with a label wherever a branch goes. */
public final class Listing {
    private final CodeFunction function;
    private final String labelPrefix;
    private final List<Fixup> fixups;
    /** By block id; 0 for a block without a label. */
    private final int[] labels;

    private int nextFixup;

    Listing(CodeFunction function, String labelPrefix, List<Fixup> fixups) {
        this.function = function;
        this.labelPrefix = labelPrefix;
        this.fixups = fixups;
        this.labels = new int[function.blockIds()];
        for (CodeBlock block : function.layout()) {
            if (block.branchTarget() != CodeBlock.NONE) {
                labels[block.branchTarget()] = 1;
            }
        }
        int count = 0;
        for (CodeBlock block : function.layout()) {
            if (labels[block.id()] != 0) {
                labels[block.id()] = ++count;
            }
        }
    }

    /** The text of a function at any step before it is encoded. */
    public static String of(CodeFunction function) {
        StringBuilder out = new StringBuilder();
        new Listing(function, ".L", List.of()).appendTo(out, SymbolNames::quote, _ -> {});
        return out.toString();
    }

    void appendTo(StringBuilder out, UnaryOperator<String> spelling, Consumer<Instruction> before) {
        Printer printer = new Printer(function.target());
        for (CodeBlock block : function.layout()) {
            if (labels[block.id()] != 0) {
                out.append(labelPrefix).append(labels[block.id()]).append(":\n");
            }
            for (int i = 0; i < block.size(); i++) {
                Instruction instruction = block.get(i);
                before.accept(instruction);
                out.append('\t');
                if (Marks.has(instruction, Marks.SOFT_WAIT)) {
                    out.append("soft_wait ").append(instruction.tag);
                } else {
                    printer.print(instruction, out, symbol(instruction, spelling));
                }
                out.append('\n');
            }
        }
    }

    private @Nullable String symbol(Instruction instruction, UnaryOperator<String> spelling) {
        if (Marks.has(instruction, Marks.BLOCK_TARGET)) {
            return labelPrefix + labels[instruction.tag];
        }
        if (!Marks.has(instruction, Marks.SYMBOLIC)) {
            return null;
        }
        SymbolReference reference = function.reference(instruction);
        long addend =
                fixups.isEmpty() ? reference.addend() : fixups.get(nextFixup++).addend();
        String sum = addend == 0 ? "" : (addend > 0 ? "+" : "") + addend;
        return spelling.apply(reference.symbol()) + "@" + reference.kind().suffix() + sum;
    }
}
