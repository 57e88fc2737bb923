import java.nio.file.Path;
import java.util.Arrays;
import wavesmith.compiler.Compilation;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.KernelResources;
import wavesmith.compiler.Source;
import wavesmith.emulator.Argument;
import wavesmith.emulator.Emulator;
import wavesmith.emulator.Launch;

/**
 * Compiles saxpy.ll and runs it on Java arrays. From the project's root, with JDK 25, once ./wavesmith has run:
 *
 * <pre>java -cp cli/target/quick/wavesmith.jar examples/Saxpy.java examples/saxpy.ll</pre>
 */
public class Saxpy {
    public static void main(String[] arguments) throws Exception {
        Compilation compilation = Compiler.forTarget("gfx1100").compile(Source.read(Path.of(arguments[0])));
        for (KernelResources kernel : compilation.kernels()) {
            System.out.println(kernel);
        }

        float[] x = {1, 2, 3, 4};
        float[] y = {1, 1, 1, 1};
        Launch launch = Launch.of("saxpy")
                .global(x.length)
                .arguments(Argument.value(2f), Argument.buffer(x), Argument.buffer(y));
        Emulator.load(compilation.codeObject()).run(launch);
        System.out.println(Arrays.toString(y));
    }
}
