package wavesmith.compiler.corpus;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.Source;
import wavesmith.emulator.Emulator;
import wavesmith.emulator.Finding;
import wavesmith.testing.CorpusModule;

/** Checks LLVM's object and Wavesmith's for each module of the corpus. Neither may give an error or a warning. */
public final class Findings {
    private static final int SHOWN = 2;

    private Findings() {}

    /** The arguments are the corpus folder and one or more targets. */
    public static void main(String[] arguments) throws IOException {
        int total = 0;
        for (String target : List.of(arguments).subList(1, arguments.length)) {
            Compiler compiler = Compiler.forTarget(target);
            int modules = 0;
            int inLlvms = 0;
            int inOurs = 0;
            for (String suite : CorpusModule.SUITES) {
                for (CorpusModule module : CorpusModule.of(Path.of(arguments[0]), target, suite)) {
                    modules++;
                    inLlvms += report(module + ", LLVM's", module.llvmObject());
                    inOurs += report(
                            module + ", Wavesmith's",
                            compiler.compile(Source.read(module.ir())).codeObject());
                }
            }
            System.out.printf(
                    "%s: %d modules, %d findings in LLVM's objects, %d in Wavesmith's%n",
                    target, modules, inLlvms, inOurs);
            total += inLlvms + inOurs;
        }
        System.exit(total == 0 ? 0 : 1);
    }

    private static int report(String name, byte[] object) {
        Emulator emulator = Emulator.load(object);
        List<Finding> findings = new ArrayList<>(emulator.check());
        findings.addAll(emulator.checkOrdering());
        findings.stream().limit(SHOWN).forEach(finding -> System.out.println(name + ": " + finding));
        return findings.size();
    }
}
