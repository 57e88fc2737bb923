package wavesmith.compiler.report;

import java.util.List;

/**
 * What became of one module.
 *
 * @param ir the text that IR lines count in: the input, or for bitcode the functions as they were read
 * @param functions the kernels, and then the callable functions that remain
 */
public record Report(String target, String ir, boolean isBitcode, List<FunctionReport> functions) {}
