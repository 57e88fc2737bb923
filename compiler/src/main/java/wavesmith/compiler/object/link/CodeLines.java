package wavesmith.compiler.object.link;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.SourceMap;
import wavesmith.compiler.ir.SourcePlace;
import wavesmith.compiler.object.code.CodeBlock;
import wavesmith.isa.Instruction;
import wavesmith.isa.object.LineTable;
import wavesmith.isa.object.SourceLine;

/** Makes the rows of a line table from the locations of a function's instructions. */
final class CodeLines {
    private CodeLines() {}

    /** Adds the rows of a function that starts at an address. Without debug locations this takes no time. */
    static void add(LineTable table, int start, LinkedProgram.Code code) {
        SourceMap map = code.function().sourceMap();
        if (map == null) {
            table.add(start, null);
            return;
        }
        int location = code.function().location();
        table.add(start, line(map.at(location)));
        int body = start + code.size() - code.body().code().length;
        for (CodeBlock block : code.body().locatedBlocks()) {
            for (int i = 0; i < block.size(); i++) {
                Instruction instruction = block.get(i);
                if (instruction.location != location) {
                    location = instruction.location;
                    table.add(body + instruction.address, line(map.at(location)));
                }
            }
        }
    }

    private static @Nullable SourceLine line(@Nullable SourcePlace place) {
        return place == null ? null : place.line();
    }
}
