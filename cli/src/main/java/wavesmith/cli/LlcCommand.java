package wavesmith.cli;

import java.util.List;
import picocli.CommandLine.Command;
import wavesmith.cli.io.Console;
import wavesmith.cli.llc.LlcArguments;
import wavesmith.cli.llc.LlcArguments.Product;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.Source;

/** {@code wavesmith llc}: stands in for LLVM's llc, whose grammar {@link LlcArguments} reads in picocli's place. */
@Command(name = LlcCommand.NAME, description = "Compile LLVM IR as llc does, with llc's flags.")
final class LlcCommand extends StandInCommand {
    static final String NAME = "llc";

    private static final String HELP = """
        Usage: wavesmith llc [FLAGS] [FILE]
        Compile LLVM IR, as text or bitcode, to assembly text or to a relocatable object.
        A flag has one dash or two, and its value follows = or a space.
          FILE                  The input. The default is -, standard input.
          -o FILE               The output; - for standard output. The default is NAME.s
                                  or NAME.o beside the input.
          -filetype=KIND        asm (the default), obj or null.
          -mcpu=TARGET          A processor; 'help' lists them. The default is the
                                  module's "target-cpu".
          -mattr=MODES          Modes, such as +wavefrontsize64,+cumode,-xnack.
          -mtriple=TRIPLE       amdgcn-amd-amdhsa.
          -march=ARCHITECTURE   amdgcn.
          -O0, -O1, -O2, -O3    All give the same, optimized code.
          -fp-contract=MODE     Fuse products and sums where the IR allows it (on, the
                                  default), always (fast) or never (off).
          --relocation-model=MODEL
                                All give position-independent code.
          --amdhsa-code-object-version=N
                                4, 5 or 6 (the default), unless the module names its own.
          --link=FILE           Take what the module uses from this library of IR.
          --device-libs=DIR     Likewise from AMD's device libraries.
        Flags that only tune LLVM's own passes are ignored.

        Example:
          wavesmith llc -mcpu=gfx1100 -filetype=obj saxpy.bc -o saxpy.o
          ld.lld -shared saxpy.o -o saxpy.hsaco
        """;

    LlcCommand(Main main) {
        super(main);
    }

    @Override
    int run(List<String> words) {
        LlcArguments arguments;
        try {
            arguments = LlcArguments.parse(words);
        } catch (IllegalArgumentException e) {
            return wrongUsage(String.valueOf(e.getMessage()));
        }
        main.stackTrace |= arguments.showsStackTrace();
        try {
            return switch (arguments.product()) {
                case HELP -> print(HELP);
                case VERSION -> Main.run(console, "--version");
                case PROCESSORS -> Main.run(console, "targets");
                case ASSEMBLY, OBJECT, NOTHING -> compile(arguments);
            };
        } catch (RuntimeException | OutOfMemoryError | StackOverflowError | AssertionError e) {
            return main.report(main.failure(arguments.input(), e));
        }
    }

    private int compile(LlcArguments arguments) {
        String input = arguments.input();
        if (console.isSameFile(input, arguments.output())) {
            return wrongUsage("the output would overwrite the input " + input);
        }
        if (arguments.libraries().include(arguments.output(), console)) {
            return wrongUsage("the output would overwrite the library " + arguments.output());
        }
        Source source = Source.of(Console.displayName(input), console.read(input));
        String target =
                arguments.processor().isEmpty() ? Compiler.targetOf(source).orElse("") : arguments.processor();
        if (target.isEmpty()) {
            return wrongUsage(source + " names no processor; give one with -mcpu");
        }
        Compiler compiler;
        try {
            compiler = arguments.libraries().addTo(arguments.compilerFor(target), console);
        } catch (IllegalArgumentException e) {
            return wrongUsage(String.valueOf(e.getMessage()));
        }
        if (arguments.product() == Product.ASSEMBLY) {
            console.write(arguments.output(), compiler.compileToAssembly(source));
            return Main.SUCCESS;
        }
        byte[] object = compiler.compile(source).codeObject();
        if (arguments.product() == Product.OBJECT) {
            console.write(arguments.output(), object);
        }
        return Main.SUCCESS;
    }

    private int print(String text) {
        console.write(Console.STANDARD_STREAM, text);
        return Main.SUCCESS;
    }

    private int wrongUsage(String problem) {
        console.printError("wavesmith: error: " + problem + "\n  note: 'wavesmith llc --help' shows the usage");
        return Main.WRONG_USAGE;
    }
}
