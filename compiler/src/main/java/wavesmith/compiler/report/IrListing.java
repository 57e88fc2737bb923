package wavesmith.compiler.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.read.IrLines;
import wavesmith.compiler.text.IrPrinter;

/**
 * A module's IR as a reader of the report sees it.
 *
 * @param lineOf gives the line of a location, counted from 1, or 0
 */
record IrListing(String text, IntUnaryOperator lineOf) {
    static IrListing ofText(byte[] input) {
        return new IrListing(new String(input, UTF_8), new IrLines("", input)::lineOf);
    }

    /** Bitcode has no text, so the functions are printed as they were read. */
    static IrListing ofBitcode(Program program) {
        List<String> lines = new ArrayList<>();
        Map<Integer, Integer> numbers = new HashMap<>();
        for (Function function : program.definitions()) {
            List<String> printed = IrPrinter.print(function).lines().toList();
            int line = lines.size() + 1;
            numbers.put(function.location(), line);
            for (Block block : function.blocks()) {
                line++;
                for (Node node = block.first(); node != null; node = node.next()) {
                    numbers.putIfAbsent(node.location(), ++line);
                }
            }
            lines.addAll(printed);
            lines.add("");
        }
        return new IrListing(String.join("\n", lines), location -> numbers.getOrDefault(location, 0));
    }
}
