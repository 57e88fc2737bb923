package wavesmith.compiler.machine.finish;

import java.util.HashMap;
import java.util.Map;
import wavesmith.compiler.object.code.CodeBlock;
import wavesmith.compiler.object.code.CodeFunction;
import wavesmith.compiler.object.code.FinishedFunction;
import wavesmith.compiler.pipeline.Passes;
import wavesmith.isa.Instruction;
import wavesmith.isa.Opcode;
import wavesmith.isa.Target;
import wavesmith.isa.text.Assembler;

/** Reads physical code from lines of assembly, labels, and {@code soft_wait ACCESSES}. */
final class Snippet {
    private Snippet() {}

    static CodeFunction parse(Target target, boolean kernel, String text) {
        CodeFunction function = new CodeFunction("snippet", kernel, target);
        Assembler assembler = new Assembler(target);
        Map<String, CodeBlock> labels = new HashMap<>();
        for (String line : text.lines().map(String::strip).toList()) {
            String[] words = line.split(" ", 2);
            if (line.endsWith(":")) {
                function.place(labels.computeIfAbsent(line.substring(0, line.length() - 1), _ -> function.newBlock()));
            } else if (words[0].equals("soft_wait")) {
                function.addSoftWait(Integer.parseInt(words[1]));
            } else if (words[0].equals("s_branch") || words[0].startsWith("s_cbranch")) {
                function.branch(
                        Opcode.named(words[0]).id(), labels.computeIfAbsent(words[1], _ -> function.newBlock()));
            } else {
                for (Instruction instruction : assembler.assembleInline(line)) {
                    function.add(instruction);
                }
            }
        }
        return function;
    }

    static FinishedFunction finish(CodeFunction function) {
        Passes.finishing(function.target()).forEach(step -> step.action().accept(function));
        return ByteEmitter.emit(function);
    }
}
