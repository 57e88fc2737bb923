package wavesmith.compiler.corpus;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.Source;
import wavesmith.emulator.Emulator;
import wavesmith.emulator.Finding;
import wavesmith.isa.Target;
import wavesmith.testing.CorpusModule;

/** Checks LLVM's object and Wavesmith's for each module of the corpus. Neither may give an error or a warning, apart
 * from the errata in LLVM's, and their descriptors must agree. */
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
            int differences = 0;
            for (String suite : CorpusModule.SUITES) {
                for (CorpusModule module : CorpusModule.of(Path.of(arguments[0]), target, suite)) {
                    modules++;
                    byte[] llvms = module.llvmObject();
                    byte[] ours = compiler.compile(Source.read(module.ir())).codeObject();
                    inLlvms += report(
                            module + ", LLVM's",
                            findings(llvms).stream()
                                    .filter(finding -> finding.erratum().isEmpty())
                                    .toList());
                    inOurs += report(module + ", Wavesmith's", findings(ours));
                    differences += report(module.toString(), Contracts.differences(ours, llvms, Target.named(target)));
                }
            }
            System.out.printf(
                    "%s: %d modules, %d findings in LLVM's objects, %d in Wavesmith's, %d differences in descriptors%n",
                    target, modules, inLlvms, inOurs, differences);
            total += inLlvms + inOurs + differences;
        }
        System.exit(total == 0 ? 0 : 1);
    }

    private static List<Finding> findings(byte[] object) {
        Emulator emulator = Emulator.load(object);
        List<Finding> findings = new ArrayList<>(emulator.check());
        findings.addAll(emulator.checkOrdering());
        return findings;
    }

    private static int report(String name, List<?> faults) {
        faults.stream().limit(SHOWN).forEach(fault -> System.out.println(name + ": " + fault));
        return faults.size();
    }
}
